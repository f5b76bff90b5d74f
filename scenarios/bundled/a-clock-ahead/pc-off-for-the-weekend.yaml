title: The connector's PC is off from Friday evening to Monday morning
about: The weekend's punches are too old for a real-time upload by the time that they are read.
tags: [outage]
zone: Asia/Kathmandu
start: 2026-10-30 17:00
duration: 64h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 10m, punch: {user: 101, direction: out}}
  - {at: 30m, outage: {of: connector, for: 63h}}
  - {at: 2026-10-31 10:00, punch: {user: 102, direction: in}}
  - {at: 2026-10-31 14:00, punch: {user: 102, direction: out}}
  - {at: 2026-11-02 08:10, punch: {user: 101, direction: in}}
proves:
  - {fix: old-as-history, fails: no-loss}
