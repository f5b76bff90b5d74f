title: A terminal pushes before anyone has claimed it
about: >
  The installer is quicker than the office. The terminal's queue must drain, its punches must be held where an operator
  can see them, and claiming it must turn them into attendance.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
kinds: [push_terminal, zkteco_adms]
terminals:
  gate: {claimed: false}
steps:
  - {at: 1m, punch: {user: 101, count: 3, users: 3, direction: in}}
  - {at: 7m, expect: {queued: 0, parked: 3, stored: 0, health: [unclaimed-terminal]}}
  - {at: 8m, claim: {}}
  - {at: 9m, expect: {parked: 0, stored: 3, health: []}}
proves:
  - {fix: unclaimed-drains, fails: queued}
