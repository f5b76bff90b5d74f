format: 1
kind: zkteco
model: K20
switches: {counts_size: 80, packet_size: 1008}
