title: One terminal hangs, and the other is still read on time
tags: [outage]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
kinds: [zkteco, hikvision, dahua]
terminals:
  dock: {}
  gate: {}
steps:
  - {at: 1m30s, outage: {of: dock, for: 25m, silent: true}}
  - {at: 5m, punch: {terminal: dock, user: 101, direction: in}}
  - {at: 10m, punch: {terminal: gate, user: 102, direction: in}}
  - {at: 10m2s, expect: {terminal: gate, stored: 1}}
