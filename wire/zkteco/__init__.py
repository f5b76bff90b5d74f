"""ZKTeco's binary protocol on port 4370."""
