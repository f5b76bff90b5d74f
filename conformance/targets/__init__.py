"""The connectors that can be put under test."""
