format: 1
kind: hikvision
model: DS-KV6124-E1 V3.9.0
switches: {time_format: space_no_offset, nonce_uses: 3}
