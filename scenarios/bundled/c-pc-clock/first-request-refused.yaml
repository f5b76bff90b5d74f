title: The very first request is refused for its time, and succeeds at once
tags: [pc]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
pc: {skew: 3h}
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 30s, expect: {heartbeats: 1, refused_times: 1, because: the refusal itself gives the right time}}
  - {at: 5m, punch: {user: 101, direction: in}}
proves:
  - {fix: retry-on-timestamp, fails: heartbeats}
