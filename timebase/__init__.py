"""Wall time, instants, zones, durations and the clock interface."""
