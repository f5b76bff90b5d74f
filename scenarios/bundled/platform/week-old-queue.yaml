title: A terminal comes online with a week in its queue
about: >
  A pushed record is offered only until it is acknowledged, so one that is discarded for its age is gone for good.
tags: [push, platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 10m
settle: 5m
kinds: [push_terminal, zkteco_adms]
terminals:
  gate:
    older: {punches: 28, every: 6h}
steps:
  - {at: 5m, punch: {user: 101, direction: in}}
proves:
  - {fix: push-backlog, fails: no-loss}
