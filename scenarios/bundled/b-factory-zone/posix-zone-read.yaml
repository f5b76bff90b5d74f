title: Times with no offset, on NTP in the factory zone
about: >
  This firmware prints no offset beside its events, so their true times can only come from its zone, CST-8:00:00.
  That is eight hours ahead of UTC, not behind it.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
needs: [reference]
demand: "true"
terminals:
  gate:
    kind: hikvision
    clock: {zone: CST-8:00:00, mode: ntp}
    firmware: {time_format: space_no_offset}
steps:
  - {at: 5m, punch: {user: 101}}
proves:
  - {fix: posix-sign, fails: no-shift}
