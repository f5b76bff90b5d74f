title: The log is full, so its count never changes again
tags: [order]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    capacity: 100
    older: {punches: 100}
steps:
  - {at: 5m, punch: {user: 101, direction: in, count: 4, users: 4, every: 8m}}
proves:
  - {fix: count-is-not-proof, fails: no-loss, diagnosis: same-count, kinds: [zkteco]}
