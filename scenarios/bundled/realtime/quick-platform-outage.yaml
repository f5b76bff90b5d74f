title: The platform is down for a minute and a half
about: A connector that moves on, or acknowledges, before its back end has accepted a punch loses that punch.
tags: [realtime, outage]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 2m30s
settle: 2m
kinds: [zkteco, zkteco_adms, hikvision, dahua, push_terminal]
terminals:
  gate: {}
steps:
  - {at: 15s, outage: {of: platform, for: 90s}}
  - {at: 20s, punch: {user: 101, direction: in}}
  - {at: 140s, punch: {user: 102, direction: in}}
