title: Factory zone, clock set by hand
about: >
  The terminal was left on +08:00 and its screen was set to the office's time. Its digits are right, and the offset
  beside them is not. A connector that applies the offset stores every punch 2 h 15 min early.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 3h
pc: {skew: -7m, zone: UTC}
terminals:
  gate:
    kind: hikvision
    clock: {zone: +08:00, mode: manual, skew: 0s}
    firmware: {page_cap: 10}
    capacity: 100000
    history:
      - {user: 007, time: 2026-10-28 09:00}
steps:
  - {at: 30m, punch: {terminal: gate, user: 007, direction: in}}
  - {at: 40m, outage: {of: platform, for: 20m}}
  - {at: 50m, restart: connector}
  - {at: 70m, command: {terminal: gate, rewind: 48h}}
  - {at: 80m, set_clock: {terminal: gate, skew: 10m}}
  - {at: 90m, punch: {terminal: gate, user: 007, direction: out}}
  - {at: 2h, wipe: {terminal: gate}}
proves:
  - {fix: screen-is-truth, fails: no-shift, diagnosis: offset-applied}
