title: A punch behind the first 1,024 records, on firmware that ignores offset
about: >
  The log holds 1,100 records, and someone punches while the connector is stopped. Every page that is asked for by
  offset is the first page again, so a connector that catches up that way never reaches the punch.
tags: [field, paging]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 30m
terminals:
  gate:
    kind: dahua
    firmware: {find_offset: ignored}
    older: {punches: 1100}
steps:
  - {at: 5m, outage: {of: connector, for: 10m}}
  - {at: 10m, punch: {user: 7, method: face}}
