title: Users who are mapped, guessed, ambiguous and unknown
about: >
  User 5 is mapped, 101 is an employee's code, and 42 ends exactly one code. Two codes end in 77 and none in 900, so
  those punches must be parked: neither dropped nor given to the nearest match.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
kinds: [push_terminal, zkteco]
terminals:
  gate: {}
employees:
  HR-0005: {}
  OPS-0013: {mapped: [5]}
  OPS-0042: {punches_as: [42]}
  HR-0077: {}
  OPS-0077: {}
unmapped: [77, 900]
steps:
  - {at: 2m, punch: {user: 5}}
  - {at: 3m, punch: {user: 101}}
  - {at: 4m, punch: {user: 42}}
  - {at: 5m, punch: {user: 77}}
  - {at: 6m, punch: {user: 900}}
  - at: 10m
    expect:
      parked: 2
      health: [unmapped-user]
      days:
        - {user: 101, date: 2026-10-29, first: 2026-10-29 09:03, last: 2026-10-29 09:03}
        - {user: OPS-0013, date: 2026-10-29, first: 2026-10-29 09:02, last: 2026-10-29 09:02}
        - {user: OPS-0042, date: 2026-10-29, first: 2026-10-29 09:04, last: 2026-10-29 09:04}
proves:
  - {fix: park-unmapped, fails: no-loss}
