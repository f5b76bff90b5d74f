title: A punch stamped 25 hours ahead stays aside as its date comes near
tags: [clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 70m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 1m10s, set_clock: {skew: 25h}}
  - {at: 1m20s, punch: {user: 101, direction: in}}
  - {at: 1m30s, set_clock: {skew: 0s}}
  - {at: 30m, punch: {user: 102, direction: in}}
  - {at: 45m, restart: connector}
proves:
  - {fix: no-ghosts, fails: no-future, without: [record-mark]}
