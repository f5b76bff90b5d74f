title: Nothing is wrong at the office, and the connector runs on a machine in UTC
about: >
  The terminal has the right time and zone, so any shift is made on the way: UTC taken for local time or the reverse,
  a conversion in the wrong direction, the machine's own zone, a rounded offset, a 12-hour clock, dropped seconds, or
  day and month swapped. Each leaves an error of its own size.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-11-03 13:00
duration: 10m
pc: {zone: UTC}
kinds: [zkteco, hikvision, dahua, zkteco_adms, push_terminal]
terminals:
  gate: {}
steps:
  - {at: 2m10s, punch: {user: 101, direction: in}}
  - {at: 7m45s, punch: {user: 102, direction: out}}
