title: A connection hangs halfway through an answer
about: >
  The connection stays open and nothing more comes. A connector with no timeout waits for ever, and reads nothing
  again until someone restarts it.
tags: [faults]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 30m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 5m, punch: {user: 101}}
  - {at: 5m, fault: {of: gate, do: stall, request: log, after: 12}}
  - {at: 15m, punch: {user: 102}}
