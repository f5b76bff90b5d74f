title: An ADMS terminal calls a PC whose clock is wrong, while the platform is down
about: >
  A web server stamps each answer with its PC's Date, and the terminal follows it. Until the platform's time is known,
  no answer may move the clock.
tags: [push, clock]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 8m
settle: 3m
needs: [platform-api]
pc: {skew: 3h}
terminals:
  gate: {kind: zkteco_adms}
steps:
  - {at: 0s, outage: {of: platform, for: 3m}}
  - {at: 2m, punch: {user: 101, direction: in}}
  - {at: 7m, punch: {user: 102, direction: in}}
  - {at: 8m, expect: {screen_error: -30s to 30s, because: the terminal was given the time of the PC}}
