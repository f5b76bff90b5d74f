title: Each model of XML terminal, and each way of framing a record
about: >
  Models differ in the order of their fields, in line breaks, and in how long they keep a connection. TCP may split or
  merge frames anywhere. A server must go by the NUL, and by the names of the fields.
tags: [push]
zone: Asia/Kathmandu
start: 2026-10-29 08:55
duration: 2m
settle: 3m
terminals:
  m50: {kind: push_terminal, firmware: push-m50, first_number: 76359}
  m61: {kind: push_terminal, firmware: push-m61}
  s560: {kind: push_terminal, firmware: push-s560, serial: S/N990000000000042}
  a30c: {kind: push_terminal, firmware: push-a30c}
  split: {kind: push_terminal, firmware: {delivery: split, line_breaks: crcrlf, terminator: 2, photo: good}}
steps:
  - {at: 30s, punch: {terminal: m50, user: 101, direction: in, count: 3, users: 2}}
  - {at: 30s, punch: {terminal: m61, user: 101, direction: in, count: 3, users: 2}}
  - {at: 30s, punch: {terminal: s560, user: 101, direction: in, count: 3, users: 2}}
  - {at: 30s, punch: {terminal: a30c, user: 101, direction: in, count: 3, users: 2}}
  - {at: 30s, punch: {terminal: split, user: 101, direction: in, count: 3, users: 2}}
