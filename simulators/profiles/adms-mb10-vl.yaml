format: 1
kind: zkteco_adms
model: MB10-VL
switches: {fields: 11, replays: true}
