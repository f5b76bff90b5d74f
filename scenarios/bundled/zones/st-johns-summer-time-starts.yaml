title: Summer time starts in St John's, at -03:30
tags: [zone, clock]
zone: America/St_Johns
start: 2027-03-14 01:30
duration: 1h
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    clock: {skew: -3m}
steps:
  - {at: 15m, punch: {user: 101, direction: in}}
  - {at: 29m59s, punch: {user: 102, direction: in}}
  - {at: 50m, punch: {user: 101, direction: out}}
proves:
  - {fix: zone-database, fails: clock-right, kinds: [hikvision, dahua]}
