title: Setting the clock of a terminal in the factory zone
about: >
  The screen is ten minutes slow at noon. A set to 12:00+05:45 is moved into the terminal's +08:00, and the screen
  shows 14:15. After a right set its stated instant is still wrong, so later punches must still go by the screen.
tags: [zone, clock]
zone: Asia/Kathmandu
start: 2026-10-29 12:00
duration: 15m
kinds: [hikvision, dahua]
needs: [sets-clocks]
terminals:
  gate:
    clock: {zone: +08:00, skew: -10m}
steps:
  - {at: 12m, punch: {user: 101}}
proves:
  - {fix: set-in-own-offset, fails: clock-right, kinds: [hikvision]}
