title: A clock set back by an hour
about: The next punch is stamped before one that has been read already.
tags: [realtime, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m30s
settle: 2m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 15s, punch: {user: 101, direction: in}}
  - {at: 85s, set_clock: {skew: -1h}}
  - {at: 90s, punch: {user: 102, direction: in}}
