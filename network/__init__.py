"""Listening and dialling, with the glue for aiohttp and TLS."""
