title: Datagrams of a log come out of order, and one is lost
about: >
  Over UDP a log comes a kilobyte at a time. Joined in the order of arrival, or with a piece missing, it decodes to
  punches that nobody made.
tags: [faults]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 40m
kinds: [zkteco]
terminals:
  gate:
    firmware: {transports: udp}
steps:
  - {at: 5m, outage: {of: gate, for: 10m}}
  - {at: 6m, punch: {user: 101, users: 100, count: 100, every: 2s}}
  - {at: 14m, fault: {of: gate, do: lose, request: log, packet: 3}}
  - {at: 25m, outage: {of: gate, for: 5m}}
  - {at: 26m, punch: {user: 101, users: 100, count: 100, every: 2s}}
  - {at: 29m, fault: {of: gate, do: reorder, request: log, packet: 7}}
