title: A punch is read from a reset clock before NTP pulls it back, while the platform is down
about: >
  By the time that the punch can be judged, the terminal is in sync in a wrong zone. Its stamp from the year 2000 must
  not be converted as if NTP had vouched for it. Found by explore.
tags: [found, zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 31m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {mode: ntp, zone: +08:00}
steps:
  - {at: 2m, punch: {user: 101}}
  - {at: 4m, outage: {of: platform, for: 25m}}
  - {at: 15m, power_cut: {}}
  - {at: 20m30s, restart: connector}
  - {at: 21m40s, punch: {user: 102}}
