title: A checkout at 02:00, after the nightly rebuild
about: >
  Yesterday is rebuilt at 01:30, which catches a checkout at 00:57. One at 02:00 closes yesterday only if handing it
  back also queues that day again.
tags: [days, platform]
zone: Asia/Kathmandu
start: 2026-10-30 00:50
duration: 80m
settle: 5m
terminals:
  gate:
    kind: push_terminal
    history:
      - {user: 101, time: 2026-10-29 10:30}
      - {user: 102, time: 2026-10-29 12:00}
steps:
  - {at: 2026-10-30 00:57, punch: {user: 101}}
  - at: 2026-10-30 01:40
    expect: {user: 101, days: [{user: 101, date: 2026-10-29, first: 2026-10-29 10:30, last: 2026-10-30 00:57}]}
  - {at: 2026-10-30 02:00, punch: {user: 102}}
  - at: 2026-10-30 02:10
    expect: {user: 102, days: [{user: 102, date: 2026-10-29, first: 2026-10-29 12:00, last: 2026-10-30 02:00}]}
proves:
  - {fix: rebuild-yesterday, fails: days}
