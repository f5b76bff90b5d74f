title: The same ADMS batch arrives again and again
about: >
  The terminal takes a bare `OK` for a failure, and sends the batch again after each ErrorDelay. It needs `OK:<count>`.
tags: [push, field]
zone: UTC
start: 2026-10-29 08:55
duration: 10m
settle: 3m
terminals:
  gate: {kind: zkteco_adms, firmware: {ok: strict}}
steps:
  - {at: 1m, punch: {user: 101, direction: in, count: 3, users: 3}}
  - {at: 10m, expect: {queued: 0, records_sent: at most 9, because: the answer to an upload must be OK and a count}}
