title: Punches made under a fast clock keep their times when it is set back
about: The punches just after the set are stamped earlier than those just before it.
tags: [set-clock, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [hikvision, dahua]
needs: [sets-clocks]
terminals:
  gate:
    clock: {skew: 10m}
steps:
  - {at: 0s, punch: {user: 101, direction: in}}
  - {at: 3m, punch: {user: 102, direction: in}}
  - {at: 20m, expect: {reported: clock-set}}
proves:
  - {fix: never-rewrite, fails: no-duplicate}
  - {fix: set-back-pulls-watermark, fails: no-loss, without: [record-mark, clamp-on-write, clamp-on-read]}
