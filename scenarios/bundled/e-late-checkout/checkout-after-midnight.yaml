title: In at 10:30, out at 00:57
about: >
  The checkout must close yesterday, as one day of 14 h 27 min. If it becomes today's check-in, yesterday stays open
  and today is 21 hours long. The terminal labels nothing.
tags: [days, platform]
zone: Asia/Kathmandu
start: 2026-10-30 22:00
duration: 10m
settle: 5m
terminals:
  gate:
    kind: push_terminal
    history:
      - {user: 101, time: 2026-10-29 10:30}
      - {user: 101, time: 2026-10-30 00:57}
      - {user: 101, time: 2026-10-30 10:15}
employees:
  101: {roster: [{start: 10:00, end: 19:00}]}
steps:
  - {at: 1m, punch: {user: 101}}
  - at: 10m
    expect:
      days:
        - {user: 101, date: 2026-10-29, first: 2026-10-29 10:30, last: 2026-10-30 00:57}
        - {user: 101, date: 2026-10-30, first: 2026-10-30 10:15, last: 2026-10-30 22:01}
proves:
  - {fix: late-checkout, fails: days}
