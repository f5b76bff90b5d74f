title: Summer digits beside the winter offset
about: >
  In summer this firmware shows the right time and prints its standard offset. A window written in the office's true
  offset lands an hour early on its screen, and a busy hour and a half comes back empty.
tags: [field, zone]
zone: Europe/Bucharest
start: 2026-08-12 13:00
duration: 95m
terminals:
  gate:
    kind: hikvision
    clock: {mode: ntp}
    firmware: hikvision-ds-k1t341amf-s
steps:
  - {at: 2m, punch: {user: 101, count: 20, every: 4m30s, users: 10}}
  - {at: 92m, expect: {stored: at least 18, because: punches must not wait an hour for the window to reach them}}
