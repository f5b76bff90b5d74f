"""Runs scenarios against a connector and judges what happened."""
