title: A record from next year and one from 30 February
about: >
  Neither can become attendance. They must be acknowledged and kept where an operator can see them, or they block the
  queue for ever.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
terminals:
  gate: {kind: push_terminal}
steps:
  - {at: 1m, set_clock: {skew: 365d}}
  - {at: 2m, punch: {user: 101, direction: in}}
  - {at: 3m, set_clock: {skew: 0s}}
  - {at: 4m, noise: {kind: garbled}}
  - {at: 5m, punch: {user: 102, direction: in}}
  - {at: 10m, expect: {set_aside: 2, queued: 0, health: [records-aside]}}
proves:
  - {fix: no-poison-record, fails: no-loss}
