format: 1
kind: dahua
model: Intelbras SS 3530 MF
switches: {find_offset: ignored, face_event: _DoorFace_}
