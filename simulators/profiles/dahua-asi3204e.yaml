format: 1
kind: dahua
model: ASI3204E-W
switches: {unknown_action: 501}
