"""Multipart bodies as devices write them."""

from collections.abc import Iterable


def part(boundary: str, header_lines: Iterable[str], body: bytes) -> bytes:
    """Nothing is added: the caller gives every header line, in the device's order and spelling."""
    return "\r\n".join((f"--{boundary}", *header_lines, "", "")).encode() + body + b"\r\n"


def closing(boundary: str) -> bytes:
    return f"--{boundary}--\r\n".encode()
