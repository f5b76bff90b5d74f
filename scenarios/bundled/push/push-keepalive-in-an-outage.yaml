title: Keepalives are answered while the platform hangs
about: >
  A connector that asks the platform before it answers a keepalive makes every idle terminal give up its connection
  whenever the platform is slow.
tags: [push, outage]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 6m
settle: 3m
needs: [platform-api]
terminals:
  gate: {kind: push_terminal}
steps:
  - {at: 30s, punch: {user: 101, direction: in}}
  - {at: 1m, outage: {of: platform, for: 3m, silent: true}}
  - {at: 5m, expect: {missed_keepalives: 0, because: the answer waited for the platform}}
proves:
  - {fix: keepalive-at-once, fails: missed-keepalives}
