"""Packets in words, for wire logs and for faults that pick out one request."""

from ...timebase.moments import format_wall
from ..errors import WireError
from .layouts import TCP_MAGIC
from .packets import Code, Packet, decode_packet
from .tables import decode_counts, text_of
from .times import decode_time

_NAMES = {code.value: code.name.lower() for code in Code}
_TABLES = {Code.READ_LOG.value: "log", Code.READ_USERS.value: "users"}


def _packet_in(data: bytes) -> Packet | None:
    try:
        packet = decode_packet(data[8:] if data.startswith(TCP_MAGIC) else data, verify=False)
    except WireError:
        return None
    return packet if packet.code in _NAMES else None


def _name(packet: Packet) -> str:
    if packet.code == Code.PREPARE_BUFFER:
        return f"prepare_buffer {_TABLES.get(int.from_bytes(packet.data[1:3], 'little'), 'other')}"
    return _NAMES[packet.code]


def request_name(data: bytes) -> str | None:
    packet = _packet_in(data)
    return _name(packet) if packet and packet.code != Code.OK else None


def describe(data: bytes) -> str:
    """Never shows a comm key or the contents of a table."""
    packet = _packet_in(data)
    if packet is None:
        return f"{len(data)} bytes"
    body = packet.data
    detail = f"{len(body)} bytes" if body else ""
    if packet.code in (Code.OK, Code.SET_TIME) and len(body) == 4:
        wall = decode_time(int.from_bytes(body, "little"))
        detail = "an impossible date" if wall is None else format_wall(wall)
    elif packet.code == Code.OK and len(body) in (80, 92, 112):
        counts = decode_counts(body)
        detail = f"{counts.records} of {counts.capacity} records, {counts.users} users"
    elif packet.code == Code.READ_OPTION:
        detail = text_of(body)
    return f"{_name(packet)} ({packet.code}) {detail}".rstrip()
