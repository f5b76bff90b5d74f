title: A pushed punch outlasts an outage, a wrong secret and a restart
about: >
  The terminal's flash is the only queue. A connector that acknowledges a record before the platform has it loses
  every punch made while the platform is away.
tags: [push, outage]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 15m
settle: 3m
kinds: [push_terminal, zkteco_adms]
terminals:
  gate: {}
steps:
  - {at: 1m, punch: {user: 101, direction: in}}
  - {at: 2m, outage: {of: platform, for: 3m}}
  - {at: 3m, punch: {user: 102, direction: in, count: 3, users: 3}}
  - {at: 8m, wrong_password: {of: platform, for: 3m}}
  - {at: 9m, punch: {user: 105, direction: in}}
  - {at: 10m, restart: connector}
  - {at: 14m, punch: {user: 101, direction: out}}
proves:
  - {fix: ack-after-accept, fails: no-loss}
