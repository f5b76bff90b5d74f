format: 1
kind: push_terminal
model: S560
switches: {model: S560}
