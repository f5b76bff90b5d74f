title: A wrong clock is left alone until the platform answers again
tags: [set-clock, outage]
needs: [sets-clocks, platform-api]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
kinds: [hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 5m30s, outage: {of: platform, for: 20m}}
  - {at: 10m30s, set_clock: {skew: 5m}}
  - {at: 15m, punch: {user: 101, direction: in}}
  - {at: 25m, expect: {clock_sets: 0, because: a time that the platform has not just confirmed may be stale}}
  - {at: 40m, expect: {screen_error: -2s to 2s}}
proves:
  - {fix: refresh-before-set, fails: clock-sets}
