"""The worlds that a scenario is played in, and the history that it leaves."""
