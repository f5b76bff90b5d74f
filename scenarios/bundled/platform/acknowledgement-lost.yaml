title: An acknowledgement is lost, and the record comes again
about: >
  The platform has the punch, but the terminal never hears so and resends it. It must be stored once, while two real
  punches by one person in one second stay two.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
terminals:
  gate: {kind: push_terminal}
steps:
  - {at: 90s, fault: {of: gate, do: drop_answer, request: log}}
  - {at: 91s, punch: {user: 101, direction: in}}
  - {at: 5m, punch: {user: 102, count: 2, every: 0s}}
  - {at: 10m, expect: {stored: 3, records_sent: at least 4}}
proves:
  - {fix: dedupe-resend, fails: no-duplicate}
