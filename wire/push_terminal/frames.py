"""Frames: a flat `Message` document, then a NUL."""

import re
from collections.abc import Mapping
from xml.sax.saxutils import escape, unescape

from ..errors import WireError

FRAME_LIMIT = 1 << 20
END_TAG = b"</Message>"
_IMAGE_TAG = b"<LogImage>"

# Not an XML parser, which would refuse a whole record, for ever, over one stray byte in a picture or a serial.
# Whatever is no element matches the second branch, with no name.
_ELEMENT = re.compile(r"\s*+<(\w{1,64})(?:>([^<]*+)</\1>| ?/>)|.+", re.ASCII | re.DOTALL)
_DOCUMENT = re.compile(r"\s*+(?:<\?xml [^<>]*\?>\s*+)?<Message>(.*)</Message>\s*", re.ASCII | re.DOTALL)
_EVENT = re.compile(rb"<Event>(\w{1,64})</Event>")


def encode_frame(fields: Mapping[str, object], line_break: str = "", nuls: int = 1) -> bytes:
    elements = (f"<{name}>{escape(str(value))}</{name}>" for name, value in fields.items())
    document = line_break.join(('<?xml version="1.0"?>', "<Message>", *elements, "</Message>"))
    return document.encode() + b"\0" * nuls


def decode_frame(frame: bytes) -> dict[str, str]:
    """The fields of one document, which is given without its NUL."""
    document = _DOCUMENT.fullmatch(frame.decode(errors="replace"))
    if not document:
        raise WireError(f"not a Message document: {frame[:60]!r}")
    fields = dict(_ELEMENT.findall(document[1].rstrip()))
    if "" in fields:
        raise WireError(f"a Message holds something other than flat elements: {frame[:60]!r}")
    return {name: unescape(value) for name, value in fields.items()} if b"&" in frame else fields


class FrameSplitter:
    """Cuts a stream at its NULs. A picture that takes a frame past the limit is left out, so the punch still lands."""

    __slots__ = ("_buffer", "_in_picture")

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._in_picture = False

    @property
    def is_mid_frame(self) -> bool:
        return bool(self._buffer)

    def feed(self, data: bytes) -> list[bytes]:
        *ends, rest = data.split(b"\0")
        frames = []
        for end in ends:
            self._add(end)
            if frame := bytes(self._buffer).strip():
                frames.append(frame)
            self._buffer.clear()
            self._in_picture = False
        self._add(rest)
        return frames

    def _add(self, data: bytes) -> None:
        if self._in_picture:
            _, bracket, after = data.partition(b"<")
            data, self._in_picture = bracket + after, not bracket
        self._buffer += data
        if len(self._buffer) > FRAME_LIMIT:
            head, tag, picture = bytes(self._buffer).partition(_IMAGE_TAG)
            _, bracket, after = picture.partition(b"<")
            self._buffer, self._in_picture = bytearray(head + tag + bracket + after), not bracket
            if len(self._buffer) > FRAME_LIMIT // 2:
                raise WireError(f"a frame is over the limit of {FRAME_LIMIT >> 20} MiB")


def request_name(data: bytes) -> str | None:
    event = _EVENT.search(data, 0, 1024)
    return event[1].decode() if event else None


def describe(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\N{SYMBOL FOR NULL}")
