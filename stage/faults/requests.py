"""Finds the requests in a stream of bytes, and tells which of them a fault means."""

import re

from ...wire.platform_api import BODY_LIMIT
from ...wire.zkteco.layouts import TCP_MAGIC

_HEAD_LIMIT = 1 << 16
_HELD_LIMIT = BODY_LIMIT + _HEAD_LIMIT
_XML = b"<?xml"
_METHOD = re.compile(rb"[A-Z]{1,7}(?: |\Z)")
_LENGTH = re.compile(rb"\ncontent-length: *(\d{1,12})", re.IGNORECASE)
_CHUNKED = re.compile(rb"\ntransfer-encoding: *chunked", re.IGNORECASE)
_WAITS_TO_SEND = re.compile(rb"\nexpect: *100-continue", re.IGNORECASE)
_LAST_CHUNK = b"\r\n0\r\n\r\n"

# Each word's names on ZKTeco, Hikvision and Dahua terminals, then on terminals that push, then on the platform.
_WORDS = {
    "log": r"^(prepare_buffer log|read_chunk log|read_log)$|/AcsEvent(\?|$)|recordFinder.*action=(do)?(seek)?find"
    r"|^TimeLog|table=ATTLOG|\(pushed\)$|/biometric/(punches|timelog)",
    "clock": r"^[gs]et_time$|/System/time(\?|$)|action=[gs]etCurrentTime|/biometric/(heartbeat|ping)",
    "count": r"^counts$|/AcsEventTotalNum|action=getQuerySize",
}


def pattern_for(request: str | None) -> re.Pattern[str]:
    return re.compile(_WORDS.get((request or "").lower()) or re.escape(request or ""), re.IGNORECASE)


def is_http(request: bytes | bytearray) -> bool:
    return _METHOD.match(request) is not None


def first_size(stream: bytearray) -> int | None:
    """The size of the first request, or None until all of it is there. Bytes that start none count as one piece."""
    if len(stream) > _HELD_LIMIT:
        return len(stream)
    if TCP_MAGIC.startswith(stream[:4]):
        size = 8 + int.from_bytes(stream[4:8], "little")
    elif _XML.startswith(stream[:5]):
        size = stream.find(0) + 1
    elif is_http(stream):
        size = _http_size(stream)
    else:
        size = len(stream)
    return size if 0 < size <= len(stream) else None


def _http_size(stream: bytearray) -> int:
    blank_line = stream.find(b"\r\n\r\n", 0, _HEAD_LIMIT)
    if blank_line < 0:
        return len(stream) if len(stream) >= _HEAD_LIMIT else 0
    head = stream[: blank_line + 4]
    if _WAITS_TO_SEND.search(head):  # its body comes only once the server has seen the head
        return len(head)
    if _CHUNKED.search(head):
        end = stream.find(_LAST_CHUNK, blank_line)
        return 0 if end < 0 else end + len(_LAST_CHUNK)
    length = _LENGTH.search(head)
    return len(head) + (int(length[1]) if length else 0)


def pairing_key(data: bytes, *, is_stream: bool) -> bytes:
    """What an answer has in common with its request: a ZKTeco's reply number. Other protocols go in turn."""
    if not is_stream:
        return data[6:8]
    return data[14:16] if data.startswith(TCP_MAGIC) else b""
