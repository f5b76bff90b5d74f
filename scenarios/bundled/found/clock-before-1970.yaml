title: A terminal west of Greenwich restarts at the Unix epoch, so its screen shows 1969
about: The platform refuses such a time, which must not hold up the punches behind it.
tags: [found, clock]
zone: America/St_Johns
start: 2026-10-29 11:00
duration: 30m
kinds: [hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 2m10s, set_clock: {skew: -20755d14h}}
  - {at: 2m20s, punch: {user: 101}}
  - {at: 15m, set_clock: {skew: 0s}}
  - {at: 20m, punch: {user: 102}}
