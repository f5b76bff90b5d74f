title: The log is wiped and refilled to the same count between two reads
tags: [order]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 2m, punch: {user: 101, direction: in, count: 2, users: 2}}
  - {at: 20m10s, wipe: {}}
  - {at: 20m20s, punch: {user: 103, direction: in, count: 2, users: 2}}
proves:
  - {fix: count-is-not-proof, fails: no-loss, diagnosis: same-count, kinds: [zkteco]}
