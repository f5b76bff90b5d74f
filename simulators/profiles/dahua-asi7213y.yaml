format: 1
kind: dahua
model: ASI7213Y-V3
switches: {access_user: false, stream_blocks: true}
