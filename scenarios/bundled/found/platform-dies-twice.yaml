title: The platform dies at its first commit, and again as soon as it is back
about: Found by explore.
tags: [found, crash]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m
terminals:
  gate: {kind: zkteco}
steps:
  - {at: 0s, crash: {of: platform}}
  - {at: 0s, crash: {of: platform}}
  - {at: 0s, punch: {user: 101}}
