# The reference connector, run like anyone else's program. The site file is a valid configuration for it.
name: reference-daemon
command: ["{{ python }}", -m, punchbench.frontends.cli, connector, "{{ site }}"]
mode: daemon
reads: [zkteco, zkteco_adms, hikvision, dahua, push_terminal]
can: [sets-clocks, commands, heartbeat, udp, https]
poll: 60s
delivers: platform
listen: {hikvision: 0}
