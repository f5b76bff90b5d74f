name: django-fingerprint-attendance
command: ["{{ python }}", server.py, serve, "{{ state }}/db.sqlite3", "{{ zone }}", "127.0.0.1:0"]
mode: daemon
reads: [zkteco_adms]
ready: listening on 127.0.0.1:(?P<port>\d+)
delivers: command
stored: ["{{ python }}", server.py, punches, "{{ state }}/db.sqlite3", "{{ zone }}"]
speed: 30
