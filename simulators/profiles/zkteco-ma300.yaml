format: 1
kind: zkteco
model: MA300
switches: {record_size: 8, time_last: true}
