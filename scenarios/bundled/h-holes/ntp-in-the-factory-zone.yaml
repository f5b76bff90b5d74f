title: A terminal on NTP was left on +08:00, so its screen is 2 h 15 min fast
about: Its instants are right. Its punches have to be converted, backlog included, and its clock left alone.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 50m
demand: true
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {zone: +08:00, mode: ntp}
steps:
  - {at: 0s, outage: {of: gate, for: 15m}}
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 25m, punch: {user: 102, direction: in}}
  - {at: 30m, restart: connector}
  - {at: 35m, punch: {user: 103, direction: in}}
  - {at: 50m, expect: {clock_sets: 0, time_mode: ntp, reported: wrong-zone}}
proves:
  - {fix: screen-or-instant, fails: no-shift}
