title: Face, finger, card and PIN among door events and refusals
about: >
  Each way of punching has its own code, and the same log holds the door, strangers and people who were turned away.
  A short list of codes loses the fingerprints; taking every row that names someone pays for a refusal.
tags: [field]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 10m
terminals:
  gate:
    kind: hikvision
    firmware: {attendance_status: real}
steps:
  - {at: 2m, punch: {user: 101, method: face, direction: in}}
  - {at: 2m20s, noise: {kind: stranger}}
  - {at: 3m, punch: {user: 102, method: finger, direction: in}}
  - {at: 3m20s, noise: {kind: refused, user: 199}}
  - {at: 4m, punch: {user: 103, method: card, direction: out}}
  - {at: 4m20s, noise: {kind: door}}
  - {at: 5m, punch: {user: 104, method: password}}
  - {at: 5m20s, noise: {kind: alarm}}
proves:
  - {fix: punches-only, fails: no-phantom}
