title: A new starter is mapped a day late
about: >
  The punches of two days have been parked. The mapping must release them all and build both days.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-30 09:00
duration: 10m
settle: 5m
terminals:
  gate:
    kind: push_terminal
    history:
      - {user: 900, time: 2026-10-29 09:00, direction: in}
      - {user: 900, time: 2026-10-29 17:30, direction: out}
employees:
  OPS-0031: {}
unmapped: [900]
steps:
  - {at: 2m, punch: {user: 900, direction: in}}
  - {at: 7m, expect: {parked: 3, days: []}}
  - {at: 8m, map: {user: 900, employee: OPS-0031}}
  - at: 9m
    expect:
      parked: 0
      days:
        - {user: OPS-0031, date: 2026-10-29, first: 2026-10-29 09:00, last: 2026-10-29 17:30}
        - {user: OPS-0031, date: 2026-10-30, first: 2026-10-30 09:02, last: 2026-10-30 09:02}
proves:
  - {fix: replay-on-mapping, fails: no-loss}
