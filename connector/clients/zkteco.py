"""A client for ZKTeco's binary protocol that can only read."""

import asyncio
from collections import deque
from typing import Any, ClassVar

from construct import ConstructError

from ...network.interface import Address, Network
from ...wire.errors import WireError
from ...wire.zkteco.layouts import BUFFER_READY, BUFFER_REQUEST, CHUNK_REQUEST
from ...wire.zkteco.packets import Code, Deframer, Packet, auth_data, decode_packet, encode_packet, frame
from ...wire.zkteco.tables import table_body
from ..readers.reader import TerminalError

TABLE_LIMIT = 64 << 20
_TCP_CHUNK = 65472
_UDP_CHUNK = 16384
_USER_TABLE = 5


class _Inbox(asyncio.Protocol, asyncio.DatagramProtocol):
    """The packets that have arrived, on TCP or UDP."""

    def __init__(self) -> None:
        self.transport: Any = None
        self._deframer = Deframer()
        self._packets: deque[bytes] = deque()
        self._waiter: asyncio.Future[None] | None = None
        self.failure: Exception | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        try:
            self._packets.extend(self._deframer.feed(data))
        except WireError as error:
            self.fail(error)
        self._wake()

    def datagram_received(self, data: bytes, addr: Any) -> None:
        self._packets.append(data)
        self._wake()

    def error_received(self, exc: Exception) -> None:
        self.fail(exc)

    def connection_lost(self, exc: Exception | None) -> None:
        self.fail(TerminalError("the terminal closed the connection"))

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self._wake()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def _time_out(self) -> None:
        self.fail(TerminalError("the terminal stopped answering"))

    async def next(self, timeout: float) -> bytes:
        if not self._packets:
            loop = asyncio.get_running_loop()
            timer = loop.call_later(timeout, self._time_out)
            try:
                while not self._packets:
                    if self.failure:
                        raise self.failure
                    self._waiter = loop.create_future()
                    await self._waiter
            finally:
                timer.cancel()
        return self._packets.popleft()


class ZktecoClient:
    """One session. Every request passes through `ask`, which refuses anything that could change the terminal."""

    allowed: ClassVar[frozenset[int]] = frozenset(
        {
            *(Code.CONNECT, Code.AUTH, Code.EXIT, Code.VERSION, Code.READ_OPTION, Code.COUNTS, Code.GET_TIME),
            *(Code.PREPARE_BUFFER, Code.READ_CHUNK, Code.FREE_BUFFER, Code.READ_LOG, Code.READ_USERS),
        }
    )

    def __init__(self, network: Network, address: Address, *, udp: bool, timeout: float) -> None:
        self._network = network
        self._address = address
        self._udp = udp
        self._timeout = timeout
        self._inbox = _Inbox()
        self._session = 0
        self._reply = -1

    async def connect(self, comm_key: int) -> None:
        async with asyncio.timeout(self._timeout):
            await (self._network.dial_udp if self._udp else self._network.dial)(self._inbox, self._address)
        answer = await self.ask(Code.CONNECT)
        self._session = answer.session
        if answer.code == Code.UNAUTHORISED:
            answer = await self.ask(Code.AUTH, auth_data(comm_key, self._session))
        if answer.code == Code.UNAUTHORISED:
            raise TerminalError("the terminal refused the comm key")
        if answer.code == Code.ENCRYPTION_WANTED:
            raise TerminalError("the terminal demands the encrypted handshake (6001), which is not supported")
        _expect(answer, Code.OK)

    def close(self) -> None:
        """Says goodbye without waiting for the answer."""
        if transport := self._inbox.transport:
            if self._session and not transport.is_closing():
                self._send(Code.EXIT, b"")
            transport.close()

    def _send(self, code: Code, data: bytes) -> None:
        if code not in self.allowed:
            raise TerminalError(f"this client only reads, and will not send {code.name}")
        self._reply = (self._reply + 1) % 0xFFFF
        packet = encode_packet(code, self._session, self._reply, data)
        if self._udp:
            self._inbox.transport.sendto(packet)
        else:
            self._inbox.transport.write(frame(packet))

    async def _receive(self) -> Packet:
        while True:
            packet = decode_packet(await self._inbox.next(self._timeout))
            if packet.reply == self._reply and packet.code != Code.EVENT:  # anything else is late or unasked
                return packet

    async def ask(self, code: Code, data: bytes = b"") -> Packet:
        if self._inbox.failure:
            raise self._inbox.failure
        self._send(code, data)
        return await self._receive()

    async def get(self, code: Code, data: bytes = b"") -> bytes:
        return _expect(await self.ask(code, data), Code.OK).data

    async def _burst(self, packet: Packet) -> bytes:
        """Collects a burst from its first packet. Datagrams may come in any order, and twice."""
        size: int | None = None
        pieces: dict[int, bytes] = {}
        received, closed = 0, False
        while True:
            if packet.code == Code.ANNOUNCE:
                size = int.from_bytes(packet.data[:4], "little")
            elif packet.code == Code.DATA:
                index = packet.session if self._udp else len(pieces)
                received += 0 if index in pieces else len(packet.data)
                pieces[index] = packet.data
            else:
                closed = bool(_expect(packet, Code.OK))
            if received > (TABLE_LIMIT if size is None else min(size, TABLE_LIMIT)):
                raise WireError("a transfer is longer than announced, or over the limit")
            if closed and received == size:
                return b"".join(piece for _, piece in sorted(pieces.items()))
            if closed and not self._udp:
                raise WireError(f"a transfer ended after {received} of {size} bytes")
            packet = await self._receive()

    async def read_table(self, command: Code) -> bytes:
        """The records of the log or the user table."""
        argument = _USER_TABLE if command == Code.READ_USERS else 0
        answer = await self.ask(
            Code.PREPARE_BUFFER, BUFFER_REQUEST.build({"command": command, "first": argument, "second": 0})
        )
        if answer.code == Code.DATA:
            return table_body(answer.data)
        if answer.code == Code.UNKNOWN:
            return table_body(await self._burst(await self.ask(command, bytes([argument] if argument else []))))
        try:
            size: int = BUFFER_READY.parse(_expect(answer, Code.OK).data).size
        except ConstructError:
            raise WireError("the answer to a bulk read is malformed") from None
        if size > TABLE_LIMIT:
            raise WireError(f"a table of {size} bytes is over the limit of {TABLE_LIMIT}")
        step = _UDP_CHUNK if self._udp else _TCP_CHUNK
        chunks = []
        for offset in range(0, size, step):
            request = CHUNK_REQUEST.build({"offset": offset, "length": min(step, size - offset)})
            chunks.append(await self._burst(await self.ask(Code.READ_CHUNK, request)))
        await self.ask(Code.FREE_BUFFER)
        return table_body(b"".join(chunks))


def _expect(packet: Packet, code: Code) -> Packet:
    if packet.code != code:
        raise TerminalError(f"the terminal answered with code {packet.code}")
    return packet
