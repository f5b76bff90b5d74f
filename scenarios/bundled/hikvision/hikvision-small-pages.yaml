title: A page of ten, when thirty were asked for
about: >
  A small terminal cuts every page to ten rows without a word. A connector that takes a short page for the last one
  loses the newest punches of any backlog.
tags: [paging]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 15m
terminals:
  gate:
    kind: hikvision
    firmware: hikvision-ds-k1a8503mf
steps:
  - {at: 0s, outage: {of: gate, for: 10m}}
  - {at: 1m, punch: {user: 101, count: 35, every: 10s, users: 35}}
proves:
  - {fix: page-to-the-end, fails: no-loss}
