title: A rewind brings the one punch of a terminal that nobody has touched since
tags: [commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
terminals:
  gate:
    kind: zkteco
    history:
      - {user: 101, time: 2026-10-28 09:00}
steps:
  - {at: 2m, expect: {stored: 0}}
  - {at: 2m, command: {rewind: 48h}}
  - {at: 30m, expect: {stored: 1}}
proves:
  - {fix: rewind-forgets-count, fails: no-loss, diagnosis: history-not-read, without: [count-is-not-proof]}
