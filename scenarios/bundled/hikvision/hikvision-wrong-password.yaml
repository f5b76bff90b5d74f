title: A wrong password for ten minutes
about: >
  Five failed logins lock an address out for half an hour, and every further try starts the half hour again. A
  connector that keeps trying on each poll stays locked out after the password is right again.
tags: [login]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 70m
terminals:
  gate:
    kind: hikvision
steps:
  - {at: 2m30s, wrong_password: {of: gate, for: 10m}}
  - {at: 5m, punch: {user: 101}}
  - {at: 13m, expect: {failed_logins: at most 4, because: the fifth locks the connector out}}
