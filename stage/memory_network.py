"""A network in which bytes move in memory. Every write arrives as one read."""

import asyncio
import errno
import ssl
from asyncio.sslproto import SSLProtocol
from collections import deque
from collections.abc import Iterable
from typing import Any

from ..network.interface import LOOPBACK, Address, Listener, Network, StreamFactory

_FIRST_PORT = 40001


class _StreamEnd(asyncio.Transport):
    __slots__ = ("_closing", "_held", "_lost", "_receive", "_soon", "peer", "protocol")

    peer: "_StreamEnd"

    def __init__(self, protocol: Any, local: Address, remote: Address) -> None:
        super().__init__({"sockname": local, "peername": remote})
        self.protocol = protocol
        self._receive = self._fill_buffer if type(protocol) is SSLProtocol else protocol.data_received
        self._soon = asyncio.get_running_loop().call_soon
        self._closing = self._lost = False
        self._held: deque[bytes | Exception | None] | None = None  # what arrived while reading was paused

    def _fill_buffer(self, data: bytes) -> None:
        while data:
            buffer = self.protocol.get_buffer(len(data))
            size = min(len(buffer), len(data))
            buffer[:size], data = data[:size], data[size:]
            self.protocol.buffer_updated(size)

    def _arrive(self, item: bytes | Exception | None) -> None:
        """Bytes, or the peer's reset, or None for its orderly close."""
        if self._closing:
            return
        if self._held is not None:
            self._held.append(item)
        elif type(item) is bytes:
            self._receive(item)
        else:
            if item is None:
                self.protocol.eof_received()
            self._closing = True
            self._lose(item if isinstance(item, Exception) else None)

    def _lose(self, error: Exception | None) -> None:
        if not self._lost:
            self._lost = True
            self.protocol.connection_lost(error)
            self.protocol = self._receive = self.peer = None  # type: ignore[assignment]

    def write(self, data: Any) -> None:
        if data and not self._closing:
            self._soon(self.peer._arrive, bytes(data))

    def writelines(self, list_of_data: Iterable[Any]) -> None:
        self.write(b"".join(list_of_data))

    def _end(self, error: Exception | None) -> None:
        if not self._closing:
            self._closing = True
            self._soon(self.peer._arrive, error)
            self._soon(self._lose, None)

    def close(self) -> None:
        self._end(None)

    def abort(self) -> None:
        self._end(ConnectionResetError(errno.ECONNRESET, "Connection reset by peer"))

    def _force_close(self, error: object) -> None:  # asyncio's TLS layer calls this on its transport
        self.abort()

    def is_closing(self) -> bool:
        return self._closing

    def is_reading(self) -> bool:
        return self._held is None

    def pause_reading(self) -> None:
        self._held = self._held or deque()

    def resume_reading(self) -> None:
        if self._held is not None:
            self._soon(self._release)

    def _release(self) -> None:
        held, self._held = self._held, None
        for item in held or ():
            self._arrive(item)

    def get_write_buffer_size(self) -> int:
        return 0

    def set_write_buffer_limits(self, high: int | None = None, low: int | None = None) -> None:
        pass

    def can_write_eof(self) -> bool:
        return False


class _DatagramEnd(asyncio.DatagramTransport):
    def __init__(self, ends: dict[Address, "_DatagramEnd"], protocol: Any, local: Address, remote: Address | None):
        super().__init__({"sockname": local, "peername": remote})
        self._ends = ends
        self._protocol = protocol
        self._local = local
        self._remote = remote
        ends[local] = self
        protocol.connection_made(self)

    def sendto(self, data: Any, addr: Any = None) -> None:
        if not self.is_closing() and (peer := self._ends.get(addr or self._remote)):  # type: ignore[arg-type]
            asyncio.get_running_loop().call_soon(peer._arrive, bytes(data), self._local)

    def _arrive(self, data: bytes, sender: Address) -> None:
        if not self.is_closing():
            self._protocol.datagram_received(data, sender)

    def is_closing(self) -> bool:
        return self._ends.get(self._local) is not self

    def close(self) -> None:
        if not self.is_closing():
            del self._ends[self._local]
            asyncio.get_running_loop().call_soon(self._protocol.connection_lost, None)

    abort = close


class MemoryNetwork(Network):
    def __init__(self) -> None:
        self._listeners: dict[Address, tuple[StreamFactory, ssl.SSLContext | None]] = {}
        self._datagram_ends: dict[Address, _DatagramEnd] = {}
        self._last_port = _FIRST_PORT - 1
        self._last_client = 0

    def _claim(self, address: Address, taken: dict[Address, Any]) -> Address:
        if address in taken:
            raise OSError(errno.EADDRINUSE, f"{address} is already in use")
        while address.port == 0 or address in taken:
            self._last_port += 1
            address = Address(address.host, self._last_port)
        return address

    def _client_address(self) -> Address:
        self._last_client = self._last_client % 30000 + 1
        return Address(LOOPBACK, 10000 + self._last_client)

    async def listen(self, accept: StreamFactory, address: Address, tls: ssl.SSLContext | None = None) -> Listener:
        bound = self._claim(address, self._listeners)
        self._listeners[bound] = accept, tls
        return Listener(bound, lambda: self._listeners.pop(bound, None))

    async def dial(self, protocol: asyncio.Protocol, address: Address, tls: ssl.SSLContext | None = None) -> None:
        if address not in self._listeners:
            raise ConnectionRefusedError(errno.ECONNREFUSED, f"nothing listens on {address}")
        accept, server_tls = self._listeners[address]
        loop = asyncio.get_running_loop()
        shaken = loop.create_future() if tls else None
        client: Any = SSLProtocol(loop, protocol, tls, shaken, server_hostname=address.host) if tls else protocol  # type: ignore[arg-type]
        server: Any = SSLProtocol(loop, accept(), server_tls, None, server_side=True) if server_tls else accept()  # type: ignore[arg-type]
        local = self._client_address()
        near, far = _StreamEnd(client, local, address), _StreamEnd(server, address, local)
        near.peer, far.peer = far, near
        server.connection_made(far)
        client.connection_made(near)
        if shaken:
            await shaken

    async def listen_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> Listener:
        bound = self._claim(address, self._datagram_ends)
        return Listener(bound, _DatagramEnd(self._datagram_ends, protocol, bound, None).close)

    async def dial_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> None:
        _DatagramEnd(self._datagram_ends, protocol, self._client_address(), address)
