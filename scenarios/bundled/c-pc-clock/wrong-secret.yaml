title: The connector's secret is wrong for twenty minutes
about: Trying again cannot help, so it must not cause a storm. The punches wait, and arrive afterwards.
tags: [platform]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 30m
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 2m, wrong_password: {of: platform, for: 20m}}
  - {at: 8m, punch: {user: 101, direction: in}}
  - {at: 22m, expect: {refused_keys: 1 to 22, because: more than one refused request a minute is a storm}}
proves:
  - {fix: no-retry-on-key, fails: refused-keys}
