"""What `punchbench serve` runs: a scenario on real sockets, its control API and its web console."""
