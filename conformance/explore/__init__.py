"""Generates scenarios, and shrinks one that fails."""
