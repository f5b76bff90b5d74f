title: A clock that is ninety seconds fast is set; one that is twenty is not
about: Ninety seconds is enough to mark a punctual person late.
tags: [set-clock]
needs: [sets-clocks]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {skew: 20s}
steps:
  - {at: 2m, punch: {user: 101, direction: in}}
  - {at: 10m, expect: {clock_sets: 0}}
  - {at: 10m30s, set_clock: {skew: 90s}}
  - {at: 25m, punch: {user: 102, direction: in}}
  - {at: 30m, expect: {screen_error: -2s to 2s}}
proves:
  - {fix: set-past-30s, fails: clock-right}
