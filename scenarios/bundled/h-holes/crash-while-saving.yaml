title: The connector dies right after a commit, and later right before one
tags: [crash]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 1m10s, punch: {user: 101, direction: in}}
  - {at: 1m20s, crash: {of: connector, when: after_commit}}
  - {at: 11m30s, punch: {user: 102, direction: in}}
  - {at: 11m40s, crash: {of: connector, when: before_commit, down_for: 2m}}
proves:
  - {fix: spool-then-advance, fails: no-loss}
