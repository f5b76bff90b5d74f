name: node-stepped
command: [node, sync.mjs]
mode: stepped
reads: [zkteco]
can: [backlog]
poll: 5m
delivers: stdout
clock: told
