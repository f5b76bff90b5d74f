title: The platform, and then the connector, die with a punch on its way
about: >
  The platform dies as an upload reaches it. Later the connector dies as the platform's receipt comes back, before it
  can note that or acknowledge the terminal.
tags: [faults]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 30m
kinds: [zkteco, push_terminal]
terminals:
  gate: {}
steps:
  - {at: 5m, fault: {of: platform, do: crash_platform, request: log, down_for: 2m}}
  - {at: 5m, punch: {user: 101}}
  - {at: 15m, fault: {of: platform, do: crash_connector, request: log, when: answer, down_for: 2m}}
  - {at: 15m, punch: {user: 102}}
