title: Punches arrive a few bytes at a time
about: >
  TCP keeps no boundaries between messages. A connector that takes one read for one message works on a desk, and
  fails over a slow link.
tags: [faults]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 20m
kinds: [zkteco, hikvision, dahua, push_terminal, zkteco_adms]
terminals:
  gate: {}
steps:
  - {at: 5m, fault: {of: gate, do: split, request: log, times: 20}}
  - {at: 5m, punch: {user: 101, users: 5, count: 5, every: 10s}}
