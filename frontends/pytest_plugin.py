"""Runs scenarios as pytest tests."""
