title: A stuck site is noticed by the sweep, and repairs itself on upgrade
about: >
  The old connector's watermark is a year ahead. The platform flags the watermark and the silence. After the upgrade,
  the punches that were skipped arrive without anyone asking for them.
tags: [clock, platform]
zone: Asia/Kathmandu
start: 2026-10-29 11:05
duration: 90m
kinds: [zkteco, hikvision, dahua]
connector:
  before_upgrade: [original-connector]
terminals:
  gate: {}
steps:
  - {at: 2m10s, set_clock: {skew: 365d}}
  - {at: 2m20s, punch: {user: 101, direction: in}}
  - {at: 2m40s, set_clock: {skew: 0s}}
  - {at: 10m, punch: {user: 102, direction: in, count: 5, users: 5, every: 8m}}
  - {at: 65m, expect: {stored: 0, heartbeats: at least 13, watermark_lead: at least 364d}}
  - {at: 65m, expect: {reported: future-watermark}}
  - {at: 65m, expect: {reported: silent-site}}
  - {at: 70m, upgrade: connector}
  - {at: 80m, punch: {user: 101, direction: out}}
  - {at: 90m, expect: {reported: watermark-repaired}}
proves:
  - {fix: clamp-on-read, fails: no-loss, diagnosis: watermark-ahead}
  - {fix: sweep-future, fails: reported}
  - {fix: sweep-silent, fails: reported}
