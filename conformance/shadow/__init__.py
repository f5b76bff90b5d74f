"""The shadow run: day rules compared over the same punches, with nothing written."""
