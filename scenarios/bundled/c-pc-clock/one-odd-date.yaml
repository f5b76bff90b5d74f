title: One answer from the platform carries a Date that is four minutes off
tags: [pc, faults]
needs: [reference]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 21m, fault: {of: platform, do: wrong_date, by: 4m}}
  - {at: 22m, punch: {user: 101, direction: in}}
  - {at: 23m, expect: {time_error: -2s to 2s}}
proves:
  - {fix: median-of-five, fails: time-error}
