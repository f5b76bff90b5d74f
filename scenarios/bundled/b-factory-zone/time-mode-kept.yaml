title: Setting the clock of a terminal whose NTP server is away
about: >
  The terminal is on NTP, cannot reach its server, and runs ten minutes fast. A set that says `manual` puts the screen
  right and turns NTP off for good, without anyone being told.
tags: [zone, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 15m
kinds: [hikvision, dahua]
needs: [sets-clocks]
terminals:
  gate:
    clock: {mode: ntp, ntp_reachable: false, skew: 10m}
steps:
  - {at: 5m, punch: {user: 101}}
  - {at: 14m, expect: {time_mode: ntp, because: setting the clock must not turn NTP off}}
proves:
  - {fix: keep-time-mode, fails: time-mode, kinds: [hikvision]}
