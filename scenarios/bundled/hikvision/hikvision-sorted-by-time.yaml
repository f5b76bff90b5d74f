title: New punches in the middle of a search
about: >
  Results are sorted by time, not by serial. After the clock is set back, new punches come before older ones, on pages
  that a connector may think it has finished with.
tags: [paging, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
terminals:
  gate:
    kind: hikvision
    firmware: {page_cap: 10}
steps:
  - {at: 2m, outage: {of: gate, for: 15m}}
  - {at: 8m, punch: {user: 101, count: 15, every: 10s, users: 15}}
  - {at: 12m, set_clock: {skew: -6m}}
  - {at: 13m, punch: {user: 201, count: 15, every: 20s, users: 15}}
