title: Summer time ends in Berlin, and the hour from 02:00 comes twice
tags: [zone, clock]
zone: Europe/Berlin
start: 2026-10-25 02:30
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 15m, punch: {user: 101, direction: in}}
  - {at: 30m20s, punch: {user: 102, direction: in}}
  - {at: 50m, punch: {user: 101, direction: out}}
proves:
  - {fix: clock-went-back, fails: no-loss, without: [record-mark, clamp-on-write], kinds: [zkteco]}
