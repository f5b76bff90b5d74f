title: A corrupt photo and an oversized one
about: >
  A photo that cannot be kept must cost only the photo. If its record is refused, the terminal resends it for ever and
  every later punch waits behind it.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
terminals:
  gate: {kind: push_terminal}
steps:
  - {at: 1m, punch: {user: 101, photo: good}}
  - {at: 2m, punch: {user: 102, photo: corrupt}}
  - {at: 3m, punch: {user: 103, photo: oversized}}
  - {at: 4m, punch: {user: 104, photo: good}}
  - {at: 10m, expect: {photos: 2}}
proves:
  - {fix: photo-never-blocks, fails: no-loss}
