"""Raw device calls."""
