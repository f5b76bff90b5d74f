title: The PC's clock is seven minutes slow, and on UTC
about: A platform that checks signatures refuses every request that is signed by this clock.
tags: [pc]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
pc: {skew: -7m, zone: UTC}
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 19m, punch: {user: 102, direction: in}}
  - {at: 40m, expect: {reported: pc-clock}}
proves:
  - {fix: platform-time, fails: no-loss}
