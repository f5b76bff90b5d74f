"""Turns a punch log that a site exported into a scenario."""
