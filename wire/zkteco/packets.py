"""Packets, their framing on TCP, and the comm key."""

from enum import IntEnum
from typing import NamedTuple

from ..errors import WireError
from .layouts import HEADER, TCP_MAGIC, TCP_PREFIX, Flat

PACKET_LIMIT = 1 << 17

_HEADER = Flat(HEADER).codec
_PREFIX = Flat(TCP_PREFIX).codec


class Code(IntEnum):
    READ_TABLE = 7
    WRITE_USER = 8
    READ_USERS = 9
    READ_OPTION = 11
    WRITE_OPTION = 12
    READ_LOG = 13
    CLEAR_DATA = 14
    CLEAR_LOG = 15
    DELETE_USER = 18
    DELETE_TEMPLATE = 19
    UNLOCK = 31
    CLEAR_OPERATIONS = 33
    READ_OPERATIONS = 34
    COUNTS = 50
    CLOCK_DOTS = 57
    START_VERIFY = 60
    START_ENROL = 61
    CANCEL_CAPTURE = 62
    STATE = 64
    WRITE_LCD = 66
    CLEAR_LCD = 67
    ID_WIDTH = 69
    DOOR = 75
    READ_TEMPLATE = 88
    DELETE_USER_TEMPLATE = 134
    GET_TIME = 201
    SET_TIME = 202
    EVENT = 500
    CONNECT = 1000
    EXIT = 1001
    ENABLE = 1002
    DISABLE = 1003
    RESTART = 1004
    POWER_OFF = 1005
    RELOAD_DATA = 1013
    RELOAD_OPTIONS = 1014
    VOICE = 1017
    VERSION = 1100
    AUTH = 1102
    ANNOUNCE = 1500
    DATA = 1501
    FREE_BUFFER = 1502
    PREPARE_BUFFER = 1503
    READ_CHUNK = 1504
    OK = 2000
    ERROR = 2001
    RETRY = 2003
    UNAUTHORISED = 2005
    ENCRYPTION_WANTED = 6001
    READ_RANGE = 10004
    BAD_DATA = 65531
    UNKNOWN = 65535


class Packet(NamedTuple):
    code: int
    session: int
    reply: int
    data: bytes = b""


def _checksum(word_sum: int, data: bytes) -> int:
    # Folding the carries of a sum of 16-bit words is the same as taking it modulo 0xFFFF.
    total = word_sum + int.from_bytes(data, "little")
    return 0xFFFF - (total % 0xFFFF or (0xFFFF if total else 0))


def encode_packet(code: int, session: int, reply: int, data: bytes = b"") -> bytes:
    return _HEADER.pack(code, _checksum(code + session + reply, data), session, reply) + data


def decode_packet(raw: bytes, *, verify: bool = True) -> Packet:
    if len(raw) < 8:
        raise WireError(f"a packet of {len(raw)} bytes is shorter than its header")
    code, checksum, session, reply = _HEADER.unpack_from(raw)
    data = raw[8:]
    # 0 and 0xFFFF are the same number in this arithmetic, and clients write either.
    if verify and (checksum - _checksum(code + session + reply, data)) % 0xFFFF:
        raise WireError(f"the packet with code {code} has a wrong checksum")
    return Packet(code, session, reply, data)


def frame(packet: bytes) -> bytes:
    return _PREFIX.pack(TCP_MAGIC, len(packet)) + packet


class Deframer:
    """Cuts a TCP stream into packets."""

    __slots__ = ("_pending",)

    def __init__(self) -> None:
        self._pending = b""

    def feed(self, data: bytes) -> list[bytes]:
        stream = self._pending + data
        packets = []
        start = 0
        while len(stream) - start >= 8:
            magic, length = _PREFIX.unpack_from(stream, start)
            if magic != TCP_MAGIC:
                raise WireError(f"a frame starts with {magic.hex()}, not {TCP_MAGIC.hex()}")
            if length > PACKET_LIMIT:
                raise WireError(f"a packet of {length} bytes is over the limit of {PACKET_LIMIT}")
            end = start + 8 + length
            if end > len(stream):
                break
            packets.append(stream[start + 8 : end])
            start = end
        self._pending = stream[start:]
        return packets


def auth_data(key: int, session: int, tick: int = 0x32) -> bytes:
    mixed = (int(f"{key:032b}"[::-1], 2) + session) & 0xFFFFFFFF
    _, second, third, fourth = mixed.to_bytes(4, "little")
    return bytes((third ^ 0x53 ^ tick, fourth ^ 0x4F ^ tick, tick, second ^ 0x4B ^ tick))


def parse_comm_key(password: str) -> int:
    if password and not (password.isascii() and password.isdigit() and len(password) <= 6):
        raise ValueError("a ZKTeco's password is its comm key, a number from 0 to 999999")
    return int(password or 0)
