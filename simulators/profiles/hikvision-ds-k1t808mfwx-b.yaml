format: 1
kind: hikvision
model: DS-K1T808MFWX-B V3.25
switches: {push_part: json, push_picture: false}
