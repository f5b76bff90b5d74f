format: 1
kind: hikvision
model: DS-K1T341AMF-S V3.2.30
switches: {dst_label: standard_only, ntp_noise: true, nonce_uses: 190}
