"""One client's conversation with a ZKTeco, free of sockets."""

import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from construct import ConstructError

from ...wire.errors import WireError
from ...wire.zkteco.layouts import BUFFER_READY, BUFFER_REQUEST, BURST, CHUNK_REQUEST
from ...wire.zkteco.packets import Code, Packet, auth_data, decode_packet, encode_packet, parse_comm_key
from ...wire.zkteco.tables import encode_table, text_of
from ...wire.zkteco.times import decode_time, encode_time
from ..terminal import User
from . import tables

if TYPE_CHECKING:
    from .simulator import ZktecoSimulator

INLINE_LIMIT = 1016
UDP_PACKET_SIZE = 1024
PUNCH_EVENT = 1
_LOG, _TEMPLATES, _OPERATIONS, _USERS = 1, 2, 4, 5
_TABLE_OF_COMMAND = {Code.READ_LOG.value: _LOG, Code.READ_OPERATIONS.value: _OPERATIONS}

# A handler gives the data of a plain OK, or another code with no data, or whole packets.
Reply = bytes | Code | list[bytes]


class Session:
    __slots__ = ("_authorised", "_buffer", "_device", "_packet_size", "_terminal", "ended", "events", "id")

    def __init__(self, device: "ZktecoSimulator", *, udp: bool) -> None:
        self._device = device
        self._terminal = device.terminal
        self._packet_size = min(device.firmware.packet_size, UDP_PACKET_SIZE) if udp else device.firmware.packet_size
        self._authorised = False
        self._buffer = b""
        self.id = 0
        self.events = 0
        self.ended = False

    def answer(self, raw: bytes) -> list[bytes]:
        try:
            request = decode_packet(raw, verify=self._device.firmware.bad_checksum == "dropped")
        except WireError:
            return []
        code = request.code
        if code == Code.OK:  # a client's acknowledgement of an event
            return []
        reply: Reply = Code.UNKNOWN
        if not self._authorised and code not in (Code.CONNECT, Code.AUTH):
            reply = Code.UNAUTHORISED
        elif handler := _HANDLERS.get(code):
            try:
                reply = handler(self, request)
            except (ConstructError, WireError):
                reply = Code.BAD_DATA
        if isinstance(reply, bytes):
            return [encode_packet(Code.OK, self.id, request.reply, reply)]
        return reply if isinstance(reply, list) else [encode_packet(reply, self.id, request.reply)]

    def _connect(self, request: Packet) -> Reply:
        self._terminal.witness.contacted()
        self.id = self.id or self._device.new_session_id()
        handshake = self._device.firmware.handshake
        if handshake == "encrypted":
            return Code.ENCRYPTION_WANTED
        self._authorised = handshake == "plain" and not parse_comm_key(self._terminal.password)
        return b"" if self._authorised else Code.UNAUTHORISED

    def _auth(self, request: Packet) -> Reply:
        if not self.id or len(request.data) != 4 or self._device.firmware.handshake == "encrypted":
            return Code.UNAUTHORISED
        self._authorised = request.data == auth_data(parse_comm_key(self._terminal.password), self.id, request.data[2])
        if not self._authorised:
            self._terminal.witness.refused_login()
        return b"" if self._authorised else Code.UNAUTHORISED

    def _exit(self, request: Packet) -> Reply:
        self._authorised, self.ended = False, True
        return b""

    def _read_option(self, request: Packet) -> Reply:
        name = text_of(request.data)
        value = self._device.option(name)
        return Code.ERROR if value is None else f"{name}={value}\0".encode()

    def _write_option(self, request: Packet) -> Reply:
        name, found, value = text_of(request.data).partition("=")
        return b"" if found and self._device.set_option(name, value) else Code.ERROR

    def _get_time(self, request: Packet) -> Reply:
        return encode_time(self._terminal.clock.screen()).to_bytes(4, "little")

    def _set_time(self, request: Packet) -> Reply:
        wall = decode_time(int.from_bytes(request.data, "little")) if len(request.data) == 4 else None
        if wall is None:
            return Code.BAD_DATA
        self._terminal.set_screen(wall, "connector")
        return b""

    def _table(self, command: int, argument: int) -> bytes | None:
        device, log = self._device, self._terminal.log
        table = _TABLE_OF_COMMAND.get(command, argument if command in (Code.READ_TABLE, Code.READ_USERS) else None)
        if table == _LOG:
            self._terminal.witness.transferred(len(log.records))
            return device.log_table.current() if log.records or device.firmware.empty_log == "table" else None
        if table == _USERS:
            return tables.user_table(self._terminal, device.firmware)
        return encode_table([]) if table in (_TEMPLATES, _OPERATIONS) else None

    def _ranged_table(self, first: int, last: int) -> bytes:
        records = [record for record in self._terminal.log.records if first <= tables.packed_time(record) <= last]
        self._terminal.witness.transferred(len(records))
        return encode_table(self._device.log_table.encode(records))

    def _burst(self, request: Packet, data: bytes) -> list[bytes]:
        size = self._packet_size
        pieces = [data[start : start + size] for start in range(0, len(data), size)]
        closing_id = len(data) & 0xFFFF if self._device.firmware.closing_id == "junk" else self.id
        return [
            encode_packet(Code.ANNOUNCE, self.id, request.reply, BURST.build({"size": len(data), "packet_size": size})),
            *(encode_packet(Code.DATA, index & 0xFFFF, request.reply, piece) for index, piece in enumerate(pieces)),
            encode_packet(Code.OK, closing_id, request.reply),
        ]

    def _legacy_read(self, request: Packet) -> Reply:
        table = self._table(request.code, request.data[0] if request.data else 0)
        return Code.ERROR if table is None else self._burst(request, table)

    def _prepare_buffer(self, request: Packet) -> Reply:
        if not self._device.firmware.buffered_reads:
            return Code.UNKNOWN
        wanted = BUFFER_REQUEST.parse(request.data)
        if wanted.command == Code.READ_RANGE and self._device.firmware.ranged_reads:
            table: bytes | None = self._ranged_table(wanted.first, wanted.second)
        else:
            table = self._table(wanted.command, wanted.first)
        if table is None:
            return Code.ERROR
        if len(table) <= INLINE_LIMIT:
            return [encode_packet(Code.DATA, self.id, request.reply, table)]
        self._buffer = table
        return bytes(BUFFER_READY.build({"size": len(table), "size_again": len(table), "hash": zlib.crc32(table)}))

    def _read_chunk(self, request: Packet) -> Reply:
        chunk = CHUNK_REQUEST.parse(request.data)
        if not self._buffer or chunk.offset > len(self._buffer):
            return Code.ERROR
        return self._burst(request, self._buffer[chunk.offset : chunk.offset + chunk.length])

    def _free_buffer(self, request: Packet) -> Reply:
        self._buffer = b""
        return b""

    def _clear(self, request: Packet) -> Reply:
        table = _LOG if request.code == Code.CLEAR_LOG else (request.data or b"\0")[0]
        if table in (0, _LOG):
            self._terminal.wipe("connector")
        if table in (0, _USERS):
            for user in list(self._terminal.users):
                self._terminal.delete_user(user, "connector")
        return b""

    def _write_user(self, request: Packet) -> Reply:
        fields = tables.user_layout(self._device.firmware).layout.parse(request.data)
        self._delete_slot(fields.number)
        name, pin = text_of(fields["name"]), text_of(fields.password)
        user = User(text_of(fields.user), fields.number, name, fields.card, pin, fields.privilege)
        self._terminal.put_user(user, "connector")
        return b""

    def _delete_slot(self, number: int) -> Reply:
        for user in [user.id for user in self._terminal.users.values() if user.number == number]:
            self._terminal.delete_user(user, "connector")
        return b""

    def _subscribe(self, request: Packet) -> Reply:
        self.events = int.from_bytes(request.data[:4], "little")
        return b""

    def _switch(self, request: Packet) -> Reply:
        self._device.set_enabled(request.code == Code.ENABLE, int.from_bytes(request.data[:4], "little"), self)
        return b""

    def _restart(self, request: Packet) -> Reply:
        self._device.restart_soon()
        return b"" if self._device.firmware.restart_reply or request.code == Code.POWER_OFF else []


_ACCEPTED = (
    *(Code.RELOAD_DATA, Code.RELOAD_OPTIONS, Code.START_VERIFY, Code.START_ENROL, Code.CANCEL_CAPTURE),
    *(Code.CLEAR_OPERATIONS, Code.UNLOCK, Code.VOICE, Code.CLOCK_DOTS, Code.WRITE_LCD, Code.CLEAR_LCD, Code.DOOR),
)
_HANDLERS: dict[int, Callable[[Session, Packet], Reply]] = {
    **dict.fromkeys(_ACCEPTED, lambda session, request: b""),
    **dict.fromkeys((Code.READ_TEMPLATE, Code.DELETE_TEMPLATE, Code.DELETE_USER_TEMPLATE), lambda s, r: Code.ERROR),
    **dict.fromkeys((Code.READ_LOG, Code.READ_USERS, Code.READ_TABLE, Code.READ_OPERATIONS), Session._legacy_read),
    **dict.fromkeys((Code.CLEAR_LOG, Code.CLEAR_DATA), Session._clear),
    **dict.fromkeys((Code.ENABLE, Code.DISABLE), Session._switch),
    **dict.fromkeys((Code.RESTART, Code.POWER_OFF), Session._restart),
    Code.CONNECT: Session._connect,
    Code.AUTH: Session._auth,
    Code.EXIT: Session._exit,
    Code.VERSION: lambda session, request: b"Ver 6.60 Jun 16 2015\0",
    Code.READ_OPTION: Session._read_option,
    Code.WRITE_OPTION: Session._write_option,
    Code.COUNTS: lambda session, request: tables.counts(session._terminal, session._device.firmware),
    Code.GET_TIME: Session._get_time,
    Code.SET_TIME: Session._set_time,
    Code.PREPARE_BUFFER: Session._prepare_buffer,
    Code.READ_CHUNK: Session._read_chunk,
    Code.FREE_BUFFER: Session._free_buffer,
    Code.WRITE_USER: Session._write_user,
    Code.DELETE_USER: lambda session, request: session._delete_slot(int.from_bytes(request.data[:2], "little")),
    Code.EVENT: Session._subscribe,
    Code.STATE: lambda session, request: [encode_packet(Code.OK, 0, request.reply)],
    Code.ID_WIDTH: lambda session, request: b"\x09",
}
