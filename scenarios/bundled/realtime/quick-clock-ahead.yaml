title: A clock set a year ahead for a minute
about: A connector that moves its reading position to the newest stamp delivers nothing afterwards.
tags: [realtime, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m30s
settle: 2m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 15s, set_clock: {skew: 365d}}
  - {at: 20s, punch: {user: 101, direction: in}}
  - {at: 90s, set_clock: {skew: 0s}}
  - {at: 100s, punch: {user: 102, direction: in}}
  - {at: 140s, punch: {user: 103, direction: in}}
