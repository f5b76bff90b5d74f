title: Five punches on a face terminal with 49-byte records
about: A client that assumes 40 bytes reads the first record well, and garbage from the second on.
tags: [field]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
terminals:
  gate: {kind: zkteco, firmware: {record_size: 49, record_number: running}}
steps:
  - {at: 1m10s, punch: {user: 101, direction: in, method: face, count: 5, users: 5, every: 5s}}
