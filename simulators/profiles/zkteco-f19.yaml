format: 1
kind: zkteco
model: F19
switches: {record_size: 40, restart_reply: false}
