title: A punch lands between the count and the read
about: >
  A ZKTeco does not say how wide its records are, so clients divide the size of the log by the count. One punch
  between the two requests makes 16-byte records look wider, and the log is decoded as garbage with no error.
tags: [faults, field]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 30m
kinds: [zkteco]
terminals:
  gate:
    firmware: {record_size: 16}
steps:
  - {at: 5m10s, punch: {user: 101, users: 4, count: 4, every: 5s}}
  - {at: 5m30s, fault: {of: gate, do: punch, request: log, user: 105}}
