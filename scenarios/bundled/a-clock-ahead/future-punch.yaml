title: One punch under a clock that is a year ahead
about: The punch must not become attendance, and must not stop the punches after it from being read.
tags: [clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 2m, punch: {user: 101, direction: in}}
  - {at: 10m10s, set_clock: {skew: 365d}}
  - {at: 10m20s, punch: {user: 102, direction: in}}
  - {at: 10m40s, set_clock: {skew: 0s}}
  - {at: 35m, punch: {user: 103, direction: in}}
  - {at: 50m, punch: {user: 101, direction: out}}
  - {at: 1h, expect: {kept_aside: 1, reported: future-punch, watermark_lead: at most 0s}}
proves:
  - {fix: drop-future, fails: no-future, without: [platform-drift-guard]}
  - {fix: drop-future, fails: no-loss, diagnosis: watermark-ahead, without: [record-mark, clamp-on-write]}
  - {fix: platform-drift-guard, fails: no-future, without: [drop-future]}
