"""A Dahua access-control terminal."""
