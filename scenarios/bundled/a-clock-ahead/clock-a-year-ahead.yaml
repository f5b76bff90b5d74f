title: A clock set a year ahead for ten minutes, and the 18 days after it
about: >
  Someone sets the wrong year, one person punches, and the clock is put right. A connector that moves its watermark to
  the newest stamp then delivers nothing, while its heartbeat stays green.
tags: [clock, long]
zone: Asia/Kathmandu
start: 2026-10-05 08:00
duration: 18d
kinds: [zkteco]
terminals:
  gate:
    older: {punches: 200, every: 1h}
workdays:
  - {users: [101, 102, 103, 104, 105, 106], in: 09:00, out: 17:30}
steps:
  - {at: 2026-10-05 11:00, set_clock: {skew: 365d}}
  - {at: 2026-10-05 11:05, punch: {user: 101, direction: out}}
  - {at: 2026-10-05 11:10, set_clock: {skew: 0s}}
