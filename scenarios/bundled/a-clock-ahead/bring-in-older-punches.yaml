title: Six weeks of punches from before the install are brought in
tags: [commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    older: {punches: 100, every: 12h}
steps:
  - {at: 1m, punch: {user: 101, direction: in}}
  - {at: 2m, command: {backfill: 42d}}
  - {at: 30m, expect: {import_days: 1, because: history must go up one day at a time}}
proves:
  - {fix: backfill, fails: no-loss, diagnosis: history-not-read}
