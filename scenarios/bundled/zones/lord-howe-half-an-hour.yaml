title: Summer time ends on Lord Howe Island, where it is worth half an hour
about: A Dahua has no rule for a change of half an hour, so its screen stays ahead until someone sets it.
tags: [zone, clock]
zone: Australia/Lord_Howe
start: 2027-04-04 01:30
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate: {}
steps:
  - {at: 15m, punch: {user: 101, direction: in}}
  - {at: 30m20s, punch: {user: 102, direction: in}}
  - {at: 50m, punch: {user: 101, direction: out}}
