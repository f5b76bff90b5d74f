title: The clock is a year ahead when the connector is installed
about: A connector that starts reading from the terminal's own clock is stuck before anyone has punched.
tags: [clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    clock: {skew: 365d}
steps:
  - {at: 15m, set_clock: {skew: 0s}}
  - {at: 35m, punch: {user: 101, direction: in}}
  - {at: 50m, punch: {user: 102, direction: in}}
proves:
  - fix: clamp-first-read
    fails: no-loss
    diagnosis: first-read-ahead
    without: [record-mark, clamp-on-write, clamp-on-read, clock-went-back, set-back-pulls-watermark]
