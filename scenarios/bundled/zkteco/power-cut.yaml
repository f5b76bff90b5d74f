title: A power cut resets the clock to 2000, and someone punches before it is put right
tags: [field, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 1h
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 15m, power_cut: {for: 2m}}
  - {at: 22m, punch: {user: 102, direction: in}}
  - {at: 35m, set_clock: {skew: 0s}}
  - {at: 45m, punch: {user: 103, direction: in}}
