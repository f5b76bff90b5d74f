title: A wiped terminal uses its ids again
about: >
  Clearing the log restarts the transaction ids. If the id alone marks a record as already seen, the next punches are
  acknowledged and thrown away.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
terminals:
  gate: {kind: push_terminal}
steps:
  - {at: 1m, punch: {user: 101, count: 3, users: 3, direction: in}}
  - {at: 6m, wipe: {}}
  - {at: 8m, punch: {user: 101, count: 3, users: 3, direction: out}}
proves:
  - {fix: dedupe-with-time, fails: no-loss}
