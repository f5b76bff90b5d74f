format: 1
kind: hikvision
model: DS-K1T342EFWX V3.3.5
switches: {replay: resume, replay_rate: 3.5, push_part: event_log}
