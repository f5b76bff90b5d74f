"""Hikvision ISAPI, as access-control terminals speak it."""
