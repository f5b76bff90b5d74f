title: The clock goes back and forward between two reads, before and after a wipe
about: No read sees a wrong clock, so only the terminal's own record order reveals the punches.
tags: [clock, order]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 70m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
  - {at: 20m10s, set_clock: {skew: -2h}}
  - {at: 20m20s, punch: {user: 102, direction: in}}
  - {at: 20m30s, set_clock: {skew: 0s}}
  - {at: 50m5s, wipe: {}}
  - {at: 50m10s, set_clock: {skew: -2h}}
  - {at: 50m20s, punch: {user: 103, direction: in, count: 8, users: 8}}
  - {at: 50m30s, set_clock: {skew: 0s}}
proves:
  - {fix: record-mark, fails: no-loss, diagnosis: clock-went-back}
