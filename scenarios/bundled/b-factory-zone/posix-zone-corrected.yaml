title: Correcting the zone of a terminal on NTP
about: >
  The sign of a terminal's zone is the opposite of its offset: Kathmandu is CST-5:45:00. Written as CST+5:45:00, it
  leaves the screen 11 h 30 min slow.
tags: [zone, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
needs: [reference]
connector: {correct_zones: true}
terminals:
  gate:
    kind: hikvision
    clock: {zone: CST-8:00:00, mode: ntp}
steps:
  - {at: 5m, punch: {user: 101}}
  - {at: 6m, expect: {screen_error: 0s, time_mode: ntp}}
proves:
  - {fix: posix-sign, fails: screen-error}
