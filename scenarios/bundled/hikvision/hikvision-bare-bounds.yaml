title: Search bounds that have no offset are refused
about: A lenient mock takes 2026-10-29T11:00:00 as a bound. The terminal answers 400, so every live search fails.
tags: [field]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
terminals:
  gate:
    kind: hikvision
    firmware: {bare_bounds: reject}
steps:
  - {at: 0s, outage: {of: gate, for: 3m}}
  - {at: 2m, punch: {user: 101}}
  - {at: 5m, punch: {user: 102}}
