"""A Hikvision access-control terminal."""
