title: Someone corrects the zone of a terminal on NTP between two reads
about: One punch is made just before the correction and one just after. A Dahua's log does not say which is which.
tags: [zone]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [hikvision, dahua]
terminals:
  gate:
    clock: {zone: +08:00, mode: ntp}
steps:
  - {at: 305s, punch: {user: 101, direction: in}}
  - {at: 310s, set_zone: {zone: Asia/Kathmandu}}
  - {at: 320s, punch: {user: 102, direction: in}}
