title: Every punch has state 255
about: The terminal's in and out keys are switched off. The punches are punches all the same.
tags: [field]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
terminals:
  gate: {kind: zkteco, firmware: {state: always_255}}
steps:
  - {at: 2m, punch: {user: 101, direction: in, count: 3, users: 3, every: 4m}}
