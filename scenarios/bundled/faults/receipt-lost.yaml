title: The platform stores a punch, and its answer is lost
about: >
  The connector cannot tell an upload that was lost from an answer that was, so it must send the punch again, and the
  platform must know it. A proxy's 503 is no receipt either.
tags: [faults]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 30m
kinds: [zkteco, push_terminal, zkteco_adms]
terminals:
  gate: {}
steps:
  - {at: 5m, fault: {of: platform, do: drop_answer, request: log}}
  - {at: 5m, punch: {user: 101}}
  - {at: 15m, fault: {of: platform, do: busy, request: log}}
  - {at: 15m, punch: {user: 102}}
