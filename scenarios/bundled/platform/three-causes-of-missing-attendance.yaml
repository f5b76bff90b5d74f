title: Nobody is mapped, the terminal is offline, or the connector has stopped
about: >
  Each makes attendance go missing, and each calls for a different person. The health view must tell them apart.
tags: [platform]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 80m
settle: 5m
kinds: [push_terminal, zkteco]
needs: [heartbeat]
terminals:
  gate: {}
unmapped: [900]
steps:
  - {at: 2m, punch: {user: 900, direction: in}}
  - {at: 7m, expect: {health: [unmapped-user]}}
  - {at: 8m, map: {user: 900}}
  - {at: 10m, outage: {of: gate, for: 20m}}
  - {at: 29m, expect: {health: [terminal-offline]}}
  - {at: 44m, expect: {health: []}}
  - {at: 45m, outage: {of: connector, for: 20m}}
  - {at: 64m, expect: {health: [connector-stopped]}}
  - {at: 80m, expect: {health: []}}
