title: Older terminals with 8- and 16-byte records, and a comm key
tags: [firmware]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
terminals:
  small: {kind: zkteco, firmware: {record_size: 8}, older: {punches: 200}}
  medium: {kind: zkteco, firmware: {record_size: 16}, password: 123456, older: {punches: 200}}
steps:
  - {at: 2m, punch: {terminal: small, user: 007, direction: in, count: 3, users: 3}}
  - {at: 3m, punch: {terminal: medium, user: 007, direction: out, count: 3, users: 3}}
