"""One terminal model, and each maker's protocol on top of it."""
