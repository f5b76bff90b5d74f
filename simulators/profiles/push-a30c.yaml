format: 1
kind: push_terminal
model: A30C
switches: {model: A30C, connection: per_record, record_gap: 66s, empty_connections: 9s, attend_stat: blank}
