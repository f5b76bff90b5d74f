title: A nonce that is good for two requests
about: >
  After a firmware upgrade the third request under one nonce gets 401 with no challenge. A Digest library that waits
  for a challenge never recovers; the cure is to start again without credentials.
tags: [field]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 15m
terminals:
  gate:
    kind: hikvision
    firmware: hikvision-ds-k1t342mwx
steps:
  - {at: 2m, punch: {user: 101, count: 40, every: 6s, users: 20}}
  - {at: 12m, punch: {user: 150}}
  - {at: 15m, expect: {failed_logins: 0}}
