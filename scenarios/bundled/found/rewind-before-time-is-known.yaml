title: A rewind arrives with the very first answer from the platform
about: >
  The log was read before the connector could tell history from new punches, and the rewind asks for that history.
  Found by explore.
tags: [found, commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m
terminals:
  gate: {kind: zkteco, older: {punches: 1}}
steps:
  - {at: 0s, fault: {of: platform, do: stall}}
  - {at: 50s, command: {rewind: default}}
