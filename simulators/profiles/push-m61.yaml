format: 1
kind: push_terminal
model: M61
switches: {model: M61, connection: per_record, record_gap: 2s, attend_stat: duty_off, line_breaks: crlf}
