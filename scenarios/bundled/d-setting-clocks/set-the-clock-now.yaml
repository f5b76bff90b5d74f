title: The operator's button sets a clock that is ten seconds off, right after an automatic set
tags: [set-clock, commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 45m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {skew: 5m}
steps:
  - {at: 11m, set_clock: {skew: 10s}}
  - {at: 12m, command: {set_clock: now}}
  - {at: 20m, punch: {user: 101, direction: in}}
  - {at: 30m, expect: {screen_error: -1s to 1s, clock_sets: 2}}
  - {at: 31m, command: {set_clock: now}}
  - {at: 45m, expect: {clock_sets: 2, because: a clock that is right is left alone}}
proves:
  - {fix: set-now, fails: screen-error}
