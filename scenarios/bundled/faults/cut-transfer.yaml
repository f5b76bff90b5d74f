title: The link is cut after the first chunk of 5,000 records
about: >
  A long log comes in several chunks. A client that takes the end of the connection for the end of the log returns a
  shorter log with no error, and a connector that then moves on never sees the rest.
tags: [faults, field]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 90m
kinds: [zkteco]
terminals:
  gate: {}
steps:
  - {at: 5m, outage: {of: gate, for: 45m}}
  - {at: 6m, punch: {user: 101, users: 500, count: 5000, every: 500ms}}
  # The first request prepares the log, the second fetches one chunk.
  - {at: 49m, fault: {of: gate, do: cut, request: log, nth: 3}}
