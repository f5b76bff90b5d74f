title: A terminal that accepts only the exact acknowledgement
about: >
  The terminal moves on only after `UploadedLog` with its own TransID and a closing NUL. Any other answer makes it send
  its first record for ever, with the rest waiting behind.
tags: [push, field]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 5m
settle: 3m
terminals:
  gate: {kind: push_terminal, firmware: push-m61}
steps:
  - {at: 1m, punch: {user: 101, count: 3, users: 3}}
  - {at: 5m, expect: {queued: 0, records_sent: at most 6, because: a record that is not acknowledged repeats for ever}}
