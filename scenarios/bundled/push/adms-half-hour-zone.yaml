title: An ADMS clock jumps 2 h 30 min on connecting
about: >
  The terminal sets its clock to the server's Date plus the TimeZone of the handshake, and takes +08:00 when there is
  none. An office at +05:30 must be given as 330 minutes.
tags: [push, field, clock]
zone: Asia/Kolkata
start: 2026-10-29 08:55
duration: 5m
settle: 3m
terminals:
  gate: {kind: zkteco_adms}
steps:
  - {at: 2m, expect: {screen_error: -30s to 30s, because: the handshake gave a wrong TimeZone or Date}}
  - {at: 3m, punch: {user: 101, direction: in}}
