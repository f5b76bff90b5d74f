title: A clock that gains an hour a day is set once in six hours
tags: [set-clock]
needs: [sets-clocks]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 6h30m
settle: 2m
connector: {poll: 5m}
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {drift: 1h}
steps:
  - {at: 1h, punch: {user: 101, direction: in}}
  - {at: 6h, expect: {clock_sets: 1}}
  - {at: 6h30m, expect: {clock_sets: 2}}
proves:
  - {fix: set-every-6h, fails: clock-sets}
