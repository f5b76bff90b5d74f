title: People are enrolled and deleted at the terminal
about: >
  Each change must reach the audit trail once. Someone who is enrolled and is no employee shows as needing a mapping
  before their first punch.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 12m
settle: 5m
kinds: [push_terminal, zkteco_adms]
terminals:
  gate: {users: {101: Leaver}}
unmapped: [900]
steps:
  - {at: 1m, enrol: {user: 900}}
  - {at: 2m, delete_user: {user: 101}}
  - {at: 6m, expect: {audited: 2, health: [unmapped-user]}}
  - {at: 7m, map: {user: 900}}
  - {at: 8m, punch: {user: 900, direction: in}}
  - {at: 12m, expect: {audited: 2, health: []}}
proves:
  - {fix: admin-audit, fails: audited}
