title: A log that has not changed does not cross the network every minute
tags: [traffic]
needs: [reference]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 1h
terminals:
  gate:
    kind: zkteco
    older: {punches: 500}
steps:
  - {at: 30m, punch: {user: 101, direction: in}}
  - {at: 1h, expect: {transfers: at most 7}}
proves:
  - {fix: count-skip, fails: transfers}
