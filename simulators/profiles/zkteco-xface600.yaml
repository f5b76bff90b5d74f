format: 1
kind: zkteco
model: xFace600
switches: {record_size: 49, record_number: running}
