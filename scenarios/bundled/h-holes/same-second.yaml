title: Two people punch in one second, with a read between them
tags: [order]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 10m, punch: {user: 101, direction: in}}
  - {at: 10m900ms, punch: {user: 102, direction: in}}
proves:
  - {fix: same-second, fails: no-loss, diagnosis: same-second, without: [record-mark]}
