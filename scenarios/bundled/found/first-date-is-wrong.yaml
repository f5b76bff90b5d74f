title: The only Date that a new connector has seen is four minutes wrong when an ADMS terminal calls
about: The terminal follows whatever it is told, so one answer from the platform is not enough. Found by explore.
tags: [found, faults]
zone: Europe/Berlin
start: 2026-10-29 11:00
duration: 2m
terminals:
  gate: {kind: zkteco_adms}
steps:
  - {at: 0s, fault: {of: platform, do: wrong_date, by: 4m}}
  - {at: 0s, fault: {of: gate, do: crash_connector}}
  - {at: 90s, punch: {user: 101}}
