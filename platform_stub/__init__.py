"""A stand-in for the attendance platform."""
