title: An offset that is not a whole number of hours
about: >
  The terminal is in the office's own zone, +05:45, and ten minutes slow. A connector that keeps only the hours of an
  offset sets it 45 minutes fast, and starts its searches 45 minutes late.
tags: [zone, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 15m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {skew: -10m}
  door: {}
steps:
  - {at: 12m, punch: {terminal: gate, user: 101}}
  - {at: 12m, punch: {terminal: door, user: 102}}
proves:
  - {fix: offset-minutes, fails: clock-right, kinds: [hikvision]}
  - {fix: offset-minutes, fails: no-loss, without: [record-mark]}
