format: 1
kind: zkteco
model: K40
switches: {record_size: 40, packet_size: 1008, closing_id: junk}
