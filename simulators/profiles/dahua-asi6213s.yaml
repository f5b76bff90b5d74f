format: 1
kind: dahua
model: ASI6213S
switches: {https: true, real_utc: true, unknown_action: 501, attendance_state: unused}
