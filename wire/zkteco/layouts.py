"""The byte layouts of the binary protocol."""

import struct
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from construct import Bytes, Const, FormatField, Int8ul, Int16ul, Int32ul, Padding, Struct

TCP_MAGIC = b"\x50\x50\x82\x7d"

TCP_PREFIX = Struct("magic" / Bytes(4), "length" / Int32ul)
HEADER = Struct("code" / Int16ul, "checksum" / Int16ul, "session" / Int16ul, "reply" / Int16ul)
BUFFER_REQUEST = Struct(Const(b"\x01"), "command" / Int16ul, "first" / Int32ul, "second" / Int32ul)
BUFFER_READY = Struct(Const(b"\x00"), "size" / Int32ul, "size_again" / Int32ul, "hash" / Int32ul)
CHUNK_REQUEST = Struct("offset" / Int32ul, "length" / Int32ul)
BURST = Struct("size" / Int32ul, "packet_size" / Int32ul)

COUNTS = Struct(
    Padding(16),
    "users" / Int32ul,
    Padding(4),
    "templates" / Int32ul,
    Padding(4),
    "records" / Int32ul,
    Padding(4),
    "operations" / Int32ul,
    Padding(4),
    "administrators" / Int32ul,
    "passwords" / Int32ul,
    "template_capacity" / Int32ul,
    "user_capacity" / Int32ul,
    "record_capacity" / Int32ul,
    "templates_free" / Int32ul,
    "users_free" / Int32ul,
    "records_free" / Int32ul,
)

_LONG_RECORD = Struct(
    "number" / Int16ul, "user" / Bytes(24), "verify" / Int8ul, "time" / Int32ul, "state" / Int8ul, Padding(8)
)
RECORDS = {
    8: Struct("number" / Int16ul, "verify" / Int8ul, "time" / Int32ul, "state" / Int8ul),
    16: Struct("user" / Int32ul, "time" / Int32ul, "state" / Int8ul, "verify" / Int8ul, Padding(6)),
    40: _LONG_RECORD,
    49: _LONG_RECORD + Struct("tail" / Bytes(9)),
}
TIME_LAST_RECORD = Struct("number" / Int16ul, "verify" / Int8ul, "state" / Int8ul, "time" / Int32ul)
NO_TEMPERATURE = b"\xff255\x00\x00\x00\x00\x00"

USERS = {
    28: Struct(
        "number" / Int16ul,
        "privilege" / Int8ul,
        "password" / Bytes(5),
        "name" / Bytes(8),
        "card" / Int32ul,
        Padding(1),
        "group" / Int8ul,
        Padding(2),
        "user" / Int32ul,
    ),
    72: Struct(
        "number" / Int16ul,
        "privilege" / Int8ul,
        "password" / Bytes(8),
        "name" / Bytes(24),
        "card" / Int32ul,
        "group" / Int8ul,
        Padding(8),
        "user" / Bytes(24),
    ),
}

_EVENT_TAIL = Struct("verify" / Int8ul, "state" / Int8ul, "time" / Bytes(6))
EVENTS = {
    size: Struct("user" / user) + _EVENT_TAIL + Struct(Padding(size - 8 - user.sizeof()))
    for user, sizes in ((Int16ul, (10, 14)), (Int32ul, (12,)), (Bytes(24), (32, 36, 37, 52)))
    for size in sizes
}


@dataclass(frozen=True)
class Flat:
    """A fixed layout reduced to one `struct` call, for packets and logs, where construct is too slow."""

    layout: Any

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.layout.subcons if field.name)

    @cached_property
    def codec(self) -> struct.Struct:
        def code(field: Any) -> str:
            if not field.name:
                return f"{field.sizeof()}x"
            return field.subcon.fmtstr[1:] if isinstance(field.subcon, FormatField) else f"{field.sizeof()}s"

        return struct.Struct("<" + "".join(map(code, self.layout.subcons)))

    def holds_text(self, name: str) -> bool:
        return name in self.names and isinstance(getattr(self.layout, name).subcon, Bytes)

    def pack(self, **values: int | bytes) -> bytes:
        """Values that this layout has no place for are left out."""
        return self.codec.pack(*[values[name] for name in self.names])
