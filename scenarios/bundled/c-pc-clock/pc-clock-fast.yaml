title: The PC's clock is four minutes fast, and so is the terminal's for a while
about: Requests are accepted, but a watermark that is clamped to this PC's time still lies in the future.
tags: [pc]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
pc: {skew: 4m}
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 9m10s, set_clock: {skew: 4m}}
  - {at: 9m40s, punch: {user: 101, direction: in}}
  - {at: 9m50s, set_clock: {skew: 0s}}
  - {at: 11m, punch: {user: 102, direction: in}}
proves:
  - {fix: platform-time, fails: no-loss, without: [record-mark]}
