title: The log is wiped during a platform outage that began before the connector started
tags: [outage]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    older: {punches: 20, every: 1h}
steps:
  - {at: 0s, outage: {of: platform, for: 50m}}
  - {at: 2m, punch: {user: 101, direction: in}}
  - {at: 15m, restart: connector}
  - {at: 20m, punch: {user: 102, direction: in}}
  - {at: 40m, wipe: {}}
proves:
  - {fix: read-without-platform, fails: no-loss, diagnosis: lost-in-outage}
