title: A full log whose record numbers are far above its size
about: >
  Once the log is full its size stands still, and each punch moves every offset. A connector that takes the last RecNo
  for an offset finds nothing there, and falls back on reading the whole history at every poll.
tags: [field, paging]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 1h
terminals:
  gate:
    kind: dahua
    capacity: 300
    first_number: 546823
    older: {punches: 300, every: 1h}
steps:
  - {at: 5m, punch: {user: 101, count: 5, users: 5, every: 10m}}
  - at: 1h
    expect: {records_sent: at most 900, because: the whole log is read again and again}
