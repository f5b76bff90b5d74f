title: A terminal is busy, and then fails, in the middle of a long read
about: >
  A backlog takes several requests to read. An error among them is no empty page: a connector that takes it for the
  end of the log and moves its position on loses the rest.
tags: [faults]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 60m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 5m, outage: {of: gate, for: 15m}}
  - {at: 6m, punch: {user: 101, users: 100, count: 100, every: 5s}}
  - {at: 19m, fault: {of: gate, do: busy, request: log, nth: 2}}
  - {at: 19m, fault: {of: gate, do: error, request: log, nth: 3}}
  - {at: 35m, punch: {user: 101, count: 3, every: 10m}}
