"""ZKTeco terminals."""
