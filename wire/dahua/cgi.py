"""Requests, `key=value` bodies, and the replies that carry them."""

import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import quote, unquote

from ...timebase.moments import Wall, format_wall, to_datetime, wall_of
from ..errors import WireError
from ..http_reply import http_reply

UNKNOWN_TABLE, USER_TAKEN, CARD_TAKEN = 285278242, 286064929, 286064930
WRONG_PASSWORD = b"Error\r\nInvalid Authority!\r\n"
_LOCKED = 268632081
_CONTROL = re.compile(r"[\x00-\x1f]")
_NUMBER = re.compile(r"-?\d{1,18}", re.ASCII)
_TIME = re.compile(r"(19\d\d|2[01]\d\d)-(\d\d?)-(\d\d?) (\d\d?):(\d\d?):(\d\d?)", re.ASCII)
_SECONDS_LOCKED = re.compile(rb'"RmLock"\s*:\s*(\d{1,7})')


def encode_target(cgi: str, action: str, parameters: Mapping[str, object]) -> str:
    query = "".join(f"&{name}={quote(str(value), ':')}" for name, value in parameters.items())
    return f"/cgi-bin/{cgi}.cgi?action={action}{query}"


def decode_query(query: str) -> dict[str, str]:
    """A plus stays a plus."""
    pairs = (pair.partition("=") for pair in query.encode(errors="replace").decode().split("&"))
    return {unquote(name): unquote(value) for name, _, value in pairs if name}


def one_line(value: object) -> str:
    return _CONTROL.sub(" ", str(value))


def encode_lines(fields: Mapping[str, object], prefix: str = "") -> str:
    return "".join(f"{prefix}{key}={one_line(fields[key])}\r\n" for key in sorted(fields))


def decode_lines(body: bytes) -> dict[str, str]:
    """Every line ends in CRLF, so a body that does not was cut short."""
    *lines, rest = body.decode(errors="replace").split("\r\n")
    try:
        fields = dict(line.split("=", 1) for line in lines if line)
    except ValueError:
        fields = {}
    if rest or not fields:
        raise WireError(f"the answer is not whole key=value lines: {body[:60]!r}")
    return fields


def number(fields: Mapping[str, str], key: str, default: int | None = None, *, least: int = 0) -> int:
    text = fields.get(key)
    if text is None and default is not None:
        return default
    if text is None or not _NUMBER.fullmatch(text) or int(text) < least:
        raise WireError(f"{key} is {'missing' if text is None else f'{text[:30]!r}, not a number from {least} up'}")
    return int(text)


def encode_time(wall: Wall, *, padded: bool = True) -> str:
    if padded:
        return format_wall(wall)
    digits = to_datetime(wall)
    return f"{digits.year}-{digits.month}-{digits.day} {digits.hour}:{digits:%M:%S}"


def decode_time(text: str) -> Wall:
    try:
        if match := _TIME.fullmatch(text):
            return wall_of(*map(int, match.groups()))
    except ValueError:
        pass
    raise WireError(f"{text[:30]!r} is not a date and time")


def reply(text: str, status: int = 200, content_type: str = "text/plain") -> bytes:
    body = text.encode()
    return http_reply(
        status, ("Connection: close", f"Content-Type: {content_type}", f"CONTENT-LENGTH: {len(body)}"), body
    )


def json_reply(value: object, status: int = 200) -> bytes:
    return reply(json.dumps(value, separators=(",", ":"), ensure_ascii=False), status, "application/json")


def error(status: int) -> bytes:
    return reply(f"Error\r\n{HTTPStatus(status).phrase}!\r\n", status)


def coded_error(code: int) -> bytes:
    return json_reply({"code": code, "message": ""}, 400)


def challenge(realm: str, nonce: str, opaque: str, body: bytes = b"") -> bytes:
    header_lines = (
        f'WWW-Authenticate: Digest realm="{realm}", qop="auth", nonce="{nonce}", opaque="{opaque}"',
        "Connection: close",
        "Set-Cookie:secure; HttpOnly",
        f"CONTENT-LENGTH: {len(body)}",
    )
    return http_reply(401, header_lines, body)


def locked(seconds: int) -> bytes:
    return json_reply({"ErrorCode": _LOCKED, "Result": False, "RmLock": seconds, "RmLogin": 0}, 403)


def seconds_locked(body: bytes) -> int:
    match = _SECONDS_LOCKED.search(body)
    return int(match[1]) if match else 0


OK = reply("OK\r\n")
