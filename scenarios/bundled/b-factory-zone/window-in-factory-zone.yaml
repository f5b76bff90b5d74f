title: A search window on a terminal in the factory zone
about: >
  The terminal moves a window's bounds into its own offset before it compares them with the stored digits. A window
  from 11:00+05:45 therefore starts at 13:15 on its screen, and misses what was punched before.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {zone: +08:00}
steps:
  - {at: 5m, punch: {user: 101}}
  - {at: 8m, set_zone: {zone: +09:00, keep: screen}}
  - {at: 12m, punch: {user: 102}}
proves:
  - {fix: window-in-own-offset, fails: no-loss, without: [record-mark]}
