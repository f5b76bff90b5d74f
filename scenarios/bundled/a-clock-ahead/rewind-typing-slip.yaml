title: A rewind of 300 days, where 3 was meant, stops at 30
tags: [commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    history:
      - {user: 101, time: 2026-03-02 09:00}
      - {user: 101, time: 2026-09-28 09:00}
      - {user: 101, time: 2026-09-30 09:00}
steps:
  - {at: 2m, command: {rewind: 300d}}
  - {at: 30m, expect: {stored: 1, because: the rewind went further back than 30 days}}
proves:
  - {fix: rewind-limit, fails: stored}
