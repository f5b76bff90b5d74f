"""What the long-running programs share: a database, background tasks and assembly from parts."""
