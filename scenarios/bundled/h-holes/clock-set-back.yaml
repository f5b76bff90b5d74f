title: Someone sets the clock back an hour
tags: [clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 50m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 20m10s, set_clock: {skew: -1h}}
  - {at: 20m20s, punch: {user: 102, direction: in}}
  - {at: 45m, punch: {user: 103, direction: in}}
proves:
  - {fix: clock-went-back, fails: no-loss, diagnosis: clock-went-back, without: [record-mark]}
