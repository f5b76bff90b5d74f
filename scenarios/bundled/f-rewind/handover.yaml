title: The connector takes over from an agent that stopped yesterday
about: The second terminal's old position lies in the future, and must not be believed.
tags: [commands]
zone: Asia/Kathmandu
start: 2026-10-29 11:00
duration: 20m
kinds: [zkteco, hikvision, dahua]
terminals:
  gate:
    handover: 2026-10-28 12:00
    history:
      - {user: 101, time: 2026-10-28 09:00}
      - {user: 101, time: 2026-10-28 17:30}
      - {user: 101, time: 2026-10-29 09:00}
  dock:
    handover: 2027-10-28 12:00
steps:
  - {at: 10m, punch: {terminal: dock, user: 102, direction: in}}
  - {at: 20m, expect: {watermark_lead: at most 0s}}
proves:
  - {fix: handover, fails: no-loss, diagnosis: history-not-read}
