title: The connector is allowed to correct the zone of a terminal on NTP
about: A rewind afterwards reads the old punches under the new zone. They must not be stored a second time.
tags: [zone]
needs: [reference]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
demand: true
connector: {correct_zones: true}
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {zone: +08:00, mode: ntp}
steps:
  - {at: 0s, punch: {user: 101, direction: in}}
  - {at: 10m, punch: {user: 102, direction: in}}
  - {at: 12m, command: {rewind: default}}
  - {at: 30m, expect: {screen_error: 0s, time_mode: ntp}}
