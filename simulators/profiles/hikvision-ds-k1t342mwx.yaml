format: 1
kind: hikvision
model: DS-K1T342MWX V4.48.40
switches: {nonce_uses: 2, unlock_first: true, replay: all, slot_linger: 10m}
