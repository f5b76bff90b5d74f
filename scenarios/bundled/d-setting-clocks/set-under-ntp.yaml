title: A terminal on NTP cannot reach its server, and a set may not hold
about: The connector reads the clock back, and must not turn NTP off to get its way.
tags: [set-clock]
needs: [sets-clocks]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [hikvision]
terminals:
  gate:
    clock: {mode: ntp, ntp_reachable: false, skew: -4m}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 20m, expect: {time_mode: ntp, reported: clock-set-failed}}
