title: The terminal cannot be reached for the first half hour
tags: [outage]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    older: {punches: 20, every: 1h}
steps:
  - {at: 0s, outage: {of: gate, for: 30m}}
  - {at: 10m, punch: {user: 101, direction: in}}
  - {at: 20m, restart: connector}
  - {at: 35m, punch: {user: 102, direction: in}}
proves:
  - {fix: first-read-from-install, fails: no-loss}
