title: Pushed and polled, on NTP in the factory zone
about: >
  A poll can see that this terminal's zone is wrong, and converts its punches. A push carries the screen's digits. If
  both are forwarded as they are, one punch is stored at two times, which no platform can match.
tags: [push, zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
settle: 3m
needs: [reference]
demand: "true"
terminals:
  gate:
    kind: hikvision
    pushes: true
    clock: {zone: +08:00, mode: ntp}
steps:
  - {at: 2m10s, punch: {user: 101}}
  - {at: 4m, restart: connector}
  - {at: 5m10s, punch: {user: 102}}
