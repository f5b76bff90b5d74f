format: 1
kind: dahua
model: ASI3214A-W
switches: {find_offset: ignored, face_event: _DoorFace_, card_insert: false}
