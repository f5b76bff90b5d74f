name: pydahua
command: ["{{ python }}", sync.py]
mode: once
reads: [dahua]
most_terminals: 1
can: [backlog]
poll: 10m
delivers: stdout
env:
  DAHUA_URL: "http://{{ terminal.host }}:{{ terminal.port }}"
  DAHUA_USER: "{{ terminal.username }}"
  DAHUA_PASSWORD: "{{ terminal.password }}"
