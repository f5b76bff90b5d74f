title: A terminal that serves HTTPS alone
about: Its certificate is self-signed, so a connector must pin the fingerprint that the site file gives.
tags: [login]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 5m
settle: 3m
needs: [reference]
terminals:
  gate:
    kind: hikvision
    firmware: {https: true}
steps:
  - {at: 2m, punch: {user: 101}}
