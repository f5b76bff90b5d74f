title: One punch under a clock that is three hours ahead
about: The stamp is near enough to be believed, so only the clamp keeps the watermark out of the future.
tags: [clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 10m10s, set_clock: {skew: 3h}}
  - {at: 10m20s, punch: {user: 101, direction: in}}
  - {at: 10m40s, set_clock: {skew: 0s}}
  - {at: 35m, punch: {user: 102, direction: in}}
  - {at: 50m, punch: {user: 103, direction: in}}
proves:
  - {fix: clamp-on-write, fails: no-loss, diagnosis: watermark-ahead, without: [record-mark]}
