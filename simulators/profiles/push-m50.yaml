format: 1
kind: push_terminal
model: M50
switches: {model: M50, flags: true, keepalive: 60s}
