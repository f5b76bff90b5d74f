title: A few punches, and a cable pulled for a minute
about: The least that a connector must do. One punch is made while the terminal cannot be reached.
tags: [realtime]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m30s
settle: 2m
kinds: [zkteco, zkteco_adms, hikvision, dahua, push_terminal]
terminals:
  gate: {}
steps:
  - {at: 15s, punch: {user: 101, direction: in, count: 3, users: 3, every: 5s}}
  - {at: 35s, outage: {of: gate, for: 1m}}
  - {at: 70s, punch: {user: 104, direction: in}}
  - {at: 140s, punch: {user: 101, direction: out}}
