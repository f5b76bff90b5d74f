title: A ZKTeco's wrong clock is reported, and nothing is written to it
tags: [set-clock]
needs: [reference]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
terminals:
  gate:
    kind: zkteco
    clock: {skew: -10m}
steps:
  - {at: 2m, command: {set_clock: now}}
  - {at: 12m, punch: {user: 101, direction: in}}
  - {at: 20m, expect: {writes: 0, reported: clock-off}}
proves:
  - {fix: zkteco-read-only, fails: writes}
