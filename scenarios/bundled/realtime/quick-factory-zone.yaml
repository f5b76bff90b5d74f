title: A terminal left in its factory zone, with its clock set by hand
about: Its screen is right and the offset that it states is not. Applying the offset makes every punch 2 h 15 min early.
tags: [realtime, clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m30s
settle: 2m
kinds: [hikvision, dahua]
terminals:
  gate: {clock: {zone: +08:00}}
steps:
  - {at: 15s, punch: {user: 101, direction: in}}
  - {at: 90s, punch: {user: 102, direction: in}}
