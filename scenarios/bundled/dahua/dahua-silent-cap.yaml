title: A morning's punches behind a cap of 50 rows
about: >
  The terminal cannot be reached until 120 people have punched, 70 of them in one second. It sends 50 rows at most,
  whatever was asked for, and nothing in the reply says that there are more.
tags: [paging]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 20m
terminals:
  gate:
    kind: dahua
    firmware: {row_cap: 50}
steps:
  - {at: 0s, outage: {of: gate, for: 15m}}
  - {at: 2m, punch: {user: 101, count: 50, users: 50, every: 5s}}
  - {at: 10m, punch: {user: 201, count: 70, users: 70, every: 0s}}
proves:
  - {fix: page-to-the-end, fails: no-loss}
