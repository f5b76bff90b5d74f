title: Refusals, strangers and the exit button among the punches
about: >
  The access log holds everything that happens at the door. A refusal can name a user, and is still no punch; a face,
  a finger, a card and a password all are.
tags: [noise]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
terminals:
  gate: {kind: dahua}
steps:
  - {at: 2m, punch: {user: 101, method: face}}
  - {at: 2m, noise: {kind: door}}
  - {at: 3m, noise: {kind: refused, user: 105}}
  - {at: 3m, punch: {user: 102, method: finger, direction: in}}
  - {at: 4m, noise: {kind: stranger}}
  - {at: 5m, punch: {user: 103, method: card, direction: out}}
  - {at: 6m, punch: {user: 104, method: password}}
proves:
  - {fix: punches-only, fails: no-phantom}
