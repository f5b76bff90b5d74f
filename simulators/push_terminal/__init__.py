"""The terminal that pushes XML over raw TCP."""
