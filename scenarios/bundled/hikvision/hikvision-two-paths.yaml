title: One punch, pushed and polled
about: >
  The terminal pushes each event, and is polled as well. Each punch reaches the platform twice and must be stored once.
tags: [push]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
settle: 3m
terminals:
  gate:
    kind: hikvision
    pushes: true
    firmware: {attendance_status: real}
    history:
      - {user: 100, time: 2026-10-28 17:30}
steps:
  - {at: 2m10s, punch: {user: 101, direction: in, method: face, photo: good}}
  - {at: 4m, outage: {of: platform, for: 2m}}
  - {at: 5m, punch: {user: 102, direction: out}}
proves:
  - {fix: dedupe-across-paths, fails: no-duplicate}
