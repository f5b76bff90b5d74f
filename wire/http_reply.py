"""HTTP as devices write it, header for header."""

from collections.abc import Iterable
from http import HTTPStatus

_STATUS_LINES = {status.value: f"HTTP/1.1 {status.value} {status.phrase}" for status in HTTPStatus}


def http_reply(status: int, header_lines: Iterable[str], body: bytes = b"") -> bytes:
    """Nothing is added: the caller gives every header line, in the device's order and spelling."""
    head = "\r\n".join((_STATUS_LINES[status], *header_lines, "", ""))
    return head.encode() + body


def request_line(data: bytes) -> str | None:
    """'GET /path?query' if `data` starts a request."""
    line, found, _ = data[:2048].partition(b" HTTP/1.")
    return line.decode("latin-1") if found and b"\n" not in line else None
