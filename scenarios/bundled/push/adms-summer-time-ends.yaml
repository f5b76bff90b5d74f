title: Summer time ends while an ADMS terminal stays connected
about: >
  The TimeZone of a handshake has no summer-time rule, so the terminal is an hour off until it is given a new one.
tags: [push, clock]
zone: America/St_Johns
start: 2026-11-01 01:50
duration: 25m
settle: 3m
terminals:
  gate: {kind: zkteco_adms}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 20m, expect: {screen_error: -30s to 30s, because: the terminal still holds the summer offset}}
  - {at: 22m, punch: {user: 101, direction: out}}
