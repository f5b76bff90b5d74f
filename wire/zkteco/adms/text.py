"""The paths, and the shapes of text that every exchange uses."""

import re

CDATA, GET_REQUEST, DEVICE_CMD, PING = "/iclock/cdata", "/iclock/getrequest", "/iclock/devicecmd", "/iclock/ping"

_OK = re.compile(rb"\s*OK(: ?\d+)?\s*")


def lines_of(body: bytes) -> list[str]:
    return [line.rstrip("\r") for line in body.decode(errors="replace").split("\n") if line.strip(" \t\r\0")]


def pairs_of(parts: list[str]) -> dict[str, str]:
    """The `key=value` parts."""
    return {key.strip(): value.strip() for key, found, value in (part.partition("=") for part in parts) if found}


def number_of(text: str) -> int | None:
    """The integer that `text` starts with, as C would read it: 5.75 is 5."""
    digits = re.match(r"[+-]?\d{1,18}", text, re.ASCII)
    return int(digits[0]) if digits else None


def is_ok(body: bytes, *, needs_count: bool) -> bool:
    match = _OK.fullmatch(body)
    return bool(match and (match[1] or not needs_count))
