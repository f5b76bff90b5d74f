title: A large count makes the terminal drop the time filter
about: >
  A connector asks for today's records with a count of several thousand, to be safe. The terminal answers with the
  oldest 1,024 instead, so whoever comes after them is shown absent.
tags: [field, paging]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 30m
terminals:
  gate:
    kind: dahua
    firmware: {large_count: unfiltered}
    older: {punches: 1030, every: 10m}
steps:
  - {at: 5m, punch: {user: 101, count: 4, users: 4, every: 5m, method: face}}
