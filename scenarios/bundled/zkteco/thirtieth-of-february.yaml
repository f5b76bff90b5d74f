title: A record dated 30 February lies among good ones
about: It must not stop the download or become a punch, and the terminal must be enabled afterwards.
tags: [field]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 2m, punch: {user: 101, direction: in}}
  - {at: 3m, noise: {kind: garbled, user: 102}}
  - {at: 15m, punch: {user: 103, direction: in}}
  - {at: 30m, expect: {kept_aside: 1}}
