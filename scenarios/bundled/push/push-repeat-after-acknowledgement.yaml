title: A terminal repeats a record that was already acknowledged
about: >
  Some units send a record twice even to a correct server. One that fails on its unique key leaves the repeat
  unanswered, and one that has no key stores it twice.
tags: [push, field]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 5m
settle: 3m
terminals:
  gate: {kind: push_terminal, firmware: {repeats: true}}
steps:
  - {at: 1m, punch: {user: 101, direction: in, count: 3, users: 3}}
  - {at: 1m50s, expect: {queued: 0, because: a repeat must be acknowledged like any other record}}
