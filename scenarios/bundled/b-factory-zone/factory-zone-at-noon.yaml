title: A right screen in the factory zone is taken for a slow one
about: >
  A punch at 11:30 is first read at noon, before anything has been set. Applying the terminal's +08:00 stores it at
  09:15 and makes the clock look slow; a set written in the office's offset then puts 14:15 on the screen. From there
  on the two errors cancel, so only the first punch and the screen give them away.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 75m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {zone: +08:00}
steps:
  - {at: 0s, outage: {of: gate, for: 59m30s}}
  - {at: 2026-10-29 11:30, punch: {user: 007}}
  - {at: 2026-10-29 12:10, expect: {screen_error: 0s, because: the screen was right all along}}
proves:
  - {fix: screen-is-truth, fails: no-shift, diagnosis: offset-applied}
  - {fix: screen-is-truth, fails: clock-right, without: [set-in-own-offset], kinds: [hikvision]}
