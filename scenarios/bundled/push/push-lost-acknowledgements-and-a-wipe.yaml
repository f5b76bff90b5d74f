title: Acknowledgements are lost, and the terminal is wiped half-way
about: >
  A lost acknowledgement makes the terminal send a stored record again. After the wipe its ids start again, so the
  same id now means a new punch. The first must not be doubled, and the second must not be taken for a repeat.
tags: [push]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 16m
settle: 3m
kinds: [push_terminal, zkteco_adms]
terminals:
  gate: {}
steps:
  - {at: 1m, fault: {of: gate, do: drop_answer, request: log, nth: 2, times: 2}}
  - {at: 1m, punch: {user: 101, direction: in, count: 6, every: 10s, users: 3}}
  - {at: 8m, expect: {queued: 0, because: the queue must drain once answers get through}}
  - {at: 8m, wipe: {}}
  - {at: 9m, fault: {of: gate, do: drop_answer, request: log, nth: 3}}
  - {at: 9m, punch: {user: 101, direction: out, count: 6, every: 10s, users: 3}}
