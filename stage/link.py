"""The cable of one terminal, or of the platform: a network that can be watched and cut, in any world."""

import asyncio
import errno
import ssl
from collections.abc import Callable, Iterable
from typing import Any

from ..network.interface import Address, Listener, Network, StreamFactory
from .wire_log import BYTES_KEPT, FRAMES_AFTER_STEP, Captured, WireLog
from .worlds import World


class Link(Network):
    __slots__ = ("_cuts", "_describe", "_frames_wanted", "_log", "name", "taps", "world")

    def __init__(self, name: str, world: World, log: WireLog, describe: Callable[[bytes], str]) -> None:
        self.name = name
        self.world = world
        self._log = log
        self._describe = describe
        self._cuts: tuple[bool, ...] = ()  # whether each outage in force is silent
        self._frames_wanted = FRAMES_AFTER_STEP
        self.taps: dict[_Tap, None] = {}

    def watch(self) -> None:
        self._frames_wanted = FRAMES_AFTER_STEP

    def capture(self, inbound: bool, data: bytes) -> None:
        if self._frames_wanted > 0 or self._log.keeps_all:
            self._frames_wanted -= 1
            self._log.add(Captured(self.world.now(), self.name, inbound, bytes(data[:BYTES_KEPT]), self._describe))

    @property
    def is_down(self) -> bool:
        return bool(self._cuts)

    @property
    def is_silent(self) -> bool:
        return bool(self._cuts) and all(self._cuts)

    def cut(self, *, silent: bool = False) -> None:
        self._cuts += (silent,)
        for tap in list(self.taps):
            tap.sever()

    def mend(self, *, silent: bool = False) -> None:
        index = self._cuts.index(silent)
        self._cuts = self._cuts[:index] + self._cuts[index + 1 :]
        if not self._cuts:
            for tap in list(self.taps):  # connections that hung through the outage
                tap.abort()

    async def listen(self, accept: StreamFactory, address: Address, tls: ssl.SSLContext | None = None) -> Listener:
        return await self.world.network.listen(lambda: _Tap(self, accept), address, tls)

    async def dial(self, protocol: asyncio.Protocol, address: Address, tls: ssl.SSLContext | None = None) -> None:
        if self._cuts:
            raise OSError(errno.ENETUNREACH, "the link is down")
        tap = _Tap(self, lambda: protocol)
        await self.world.network.dial(tap, address, tls)
        if not tap.was_attached:
            raise OSError(errno.ENETUNREACH, "the link is down")

    async def listen_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> Listener:
        return await self.world.network.listen_udp(_DatagramTap(self, protocol), address)

    async def dial_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> None:
        await self.world.network.dial_udp(_DatagramTap(self, protocol), address)


class _Tap(asyncio.Protocol, asyncio.Transport):
    """Sits in one connection: a protocol to the real transport, and a transport to the owner's protocol."""

    def __init__(self, link: Link, accept: StreamFactory) -> None:
        self._link = link
        self._accept = accept
        self._inner: asyncio.Protocol | None = None
        self.was_attached = False

    def connection_made(self, transport: Any) -> None:
        self._outer: asyncio.Transport = transport
        self._link.taps[self] = None
        if self._link.is_down:
            self.sever()
        else:
            self.was_attached = True
            self._inner = self._accept()
            self._inner.connection_made(self)

    def sever(self) -> None:
        inner, self._inner = self._inner, None
        if inner:
            asyncio.get_running_loop().call_soon(inner.connection_lost, ConnectionResetError("the link is down"))
        if not self._link.is_silent:
            self._outer.abort()

    def data_received(self, data: bytes) -> None:
        if self._inner:
            self._link.capture(True, data)
            self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received() if self._inner else None

    def connection_lost(self, exc: Exception | None) -> None:
        self._link.taps.pop(self, None)
        inner, self._inner = self._inner, None
        if inner:
            inner.connection_lost(exc)

    def pause_writing(self) -> None:
        if self._inner:
            self._inner.pause_writing()

    def resume_writing(self) -> None:
        if self._inner:
            self._inner.resume_writing()

    def write(self, data: Any) -> None:
        if self._inner and not self._outer.is_closing():
            self._link.capture(False, data)
            self._outer.write(data)

    def writelines(self, list_of_data: Iterable[Any]) -> None:
        self.write(b"".join(list_of_data))

    def close(self) -> None:
        if self._inner:
            self._outer.close()

    def abort(self) -> None:
        self._outer.abort()

    def is_closing(self) -> bool:
        return self._inner is None or self._outer.is_closing()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._outer.get_extra_info(name, default)

    def get_write_buffer_size(self) -> int:
        return self._outer.get_write_buffer_size()

    def pause_reading(self) -> None:
        if not self.is_closing():
            self._outer.pause_reading()

    def resume_reading(self) -> None:
        if not self.is_closing():
            self._outer.resume_reading()


class _DatagramTap(asyncio.DatagramProtocol, asyncio.DatagramTransport):
    __slots__ = ("_inner", "_link", "_outer")

    def __init__(self, link: Link, inner: asyncio.DatagramProtocol) -> None:
        self._link = link
        self._inner = inner

    def connection_made(self, transport: Any) -> None:
        self._outer: asyncio.DatagramTransport = transport
        self._inner.connection_made(self)

    def datagram_received(self, data: bytes, addr: Any) -> None:
        if not self._link.is_down:
            self._link.capture(True, data)
            self._inner.datagram_received(data, addr)

    def sendto(self, data: Any, addr: Any = None) -> None:
        if not self._link.is_down and not self._outer.is_closing():
            self._link.capture(False, data)
            self._outer.sendto(data, addr)

    def close(self) -> None:
        self._outer.close()
