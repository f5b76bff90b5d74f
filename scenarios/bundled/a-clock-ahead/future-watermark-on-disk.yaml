title: The connector starts with a watermark a year ahead on its disk
about: Eighteen days of punches were skipped before the start. The repair has to bring them in.
tags: [clock]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    watermark: 2027-10-11 11:05
    older: {punches: 54, every: 8h, owed: true}
steps:
  - {at: 10m, punch: {user: 101, direction: in}}
  - {at: 20m, expect: {watermark_lead: at most 0s, import_days: 1}}
proves:
  - {fix: clamp-on-read, fails: no-loss, without: [record-mark, clamp-on-write]}
