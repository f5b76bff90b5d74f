title: A poll falls on the very second that summer time starts
about: >
  The connector's idea of the time is a fraction of a second behind, so a right clock looks an hour fast. Setting it
  then makes it an hour slow. Found by explore.
tags: [found, zone]
zone: Europe/Berlin
start: 2026-03-29 01:30
duration: 35m
kinds: [hikvision, dahua]
terminals:
  gate: {}
  dock: {kind: push_terminal}
steps:
  - {at: 28m46.5s, punch: {terminal: dock, user: 101, count: 5, users: 5}}
  - {at: 33m, punch: {terminal: gate, user: 102}}
