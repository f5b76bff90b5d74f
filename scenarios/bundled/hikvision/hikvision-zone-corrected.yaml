title: Old punches get a new offset when the zone is corrected
about: >
  The log holds digits, and the offset is added when it is read. Once someone corrects the zone, a punch that was made
  under +08:00 comes back under +05:45: as an instant it has moved by hours, and it looks valid.
tags: [field, zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
terminals:
  gate:
    kind: hikvision
    clock: {zone: +08:00}
steps:
  - {at: 3m, punch: {user: 101}}
  - {at: 14m, outage: {of: gate, for: 4m}}
  - {at: 15m, punch: {user: 102}}
  - {at: 16m, set_zone: {zone: Asia/Kathmandu, keep: screen}}
  - {at: 25m, punch: {user: 103}}
