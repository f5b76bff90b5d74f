title: In on a phone, out at the terminal
about: Punches from every source go through one day builder.
tags: [platform, days]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 1m, phone_punch: {employee: 101, direction: in}}
  - {at: 6m, punch: {user: 101, direction: out}}
  - at: 10m
    expect:
      days: [{user: 101, date: 2026-10-29, first: 2026-10-29 09:01, last: 2026-10-29 09:06}]
