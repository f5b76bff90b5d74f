title: Resetting the reading position brings back the last 48 hours
about: Clearing the position instead would lead to a first read, which reports success and brings nothing.
tags: [commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    history:
      - {user: 101, time: 2026-10-26 09:00}
      - {user: 101, time: 2026-10-27 17:30}
      - {user: 102, time: 2026-10-29 09:00}
steps:
  - {at: 12m, command: {rewind: default}}
proves:
  - {fix: rewind-not-clear, fails: no-loss, diagnosis: history-not-read}
