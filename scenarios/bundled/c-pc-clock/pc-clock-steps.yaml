title: The PC's clock jumps by three minutes, and then by a day
tags: [pc]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 40m
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 21m, set_pc: {skew: 3m}}
  - {at: 22m, punch: {user: 101, direction: in}}
  - {at: 23m, expect: {time_error: -2s to 2s}}
  - {at: 31m, set_pc: {skew: -1d}}
  - {at: 32m, punch: {user: 102, direction: in}}
  - {at: 33m, expect: {time_error: -2s to 2s}}
proves:
  - {fix: monotonic-carry, fails: time-error}
