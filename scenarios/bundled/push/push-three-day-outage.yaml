title: A three-day outage behind a queue of 2,000 punches
about: >
  The oldest record is sent again every minute for three days, with 1,999 behind it. When the platform is back, each
  must be stored once, however old it has become.
tags: [push, outage, long]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 3d10m
needs: [platform-api]
connector: {poll: 10m, heartbeat: 10m}
terminals:
  gate: {kind: push_terminal}
steps:
  - {at: 1m, outage: {of: platform, for: 3d}}
  - {at: 2m, punch: {user: 101, count: 2000, every: 2m, users: 40}}
