name: pyzk-naive
command: ["{{ python }}", sync.py]
mode: once
reads: [zkteco]
can: [backlog]
poll: 10m
delivers: stdout
