"""The cable of one terminal, or of a daemon: a network that can be watched, cut and given faults, in any world."""

import asyncio
import errno
import ssl
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..network.interface import Address, Listener, Network, StreamFactory
from .taps import DatagramTap, StreamTap
from .wire_log import BYTES_KEPT, FRAMES_AFTER_STEP, Captured, WireLog
from .worlds import World

if TYPE_CHECKING:
    from .faults.armed import ArmedFault


class Link(Network):
    __slots__ = ("_describe", "cuts", "faults", "frames_wanted", "log", "name", "taps", "world")

    def __init__(self, name: str, world: World, log: WireLog, describe: Callable[[bytes], str]) -> None:
        self.name = name
        self.world = world
        self.log = log
        self._describe = describe
        self.cuts: tuple[bool, ...] = ()  # whether each outage in force is silent
        self.faults: tuple[ArmedFault, ...] = ()
        self.frames_wanted = FRAMES_AFTER_STEP
        self.taps: dict[StreamTap, None] = {}

    def watch(self) -> None:
        self.frames_wanted = FRAMES_AFTER_STEP

    def capture(self, inbound: bool, data: bytes) -> None:
        if self.frames_wanted or self.log.keeps_all:
            self.frames_wanted = max(0, self.frames_wanted - 1)
            self.log.add(Captured(self.world.now(), self.name, inbound, bytes(data[:BYTES_KEPT]), self._describe))

    def remark(self, text: str) -> None:
        """Puts a line of the stage's own into the wire log, and keeps the frames that follow it."""
        self.log.add(Captured(self.world.now(), self.name, False, text.encode(), bytes.decode))
        self.watch()

    def arm(self, fault: "ArmedFault") -> None:
        self.faults += (fault,)
        for tap in self.taps:
            tap.follow()

    def disarm(self, fault: "ArmedFault | None" = None) -> None:
        """Takes off that fault, or every one."""
        self.faults = tuple(other for other in self.faults if fault and other is not fault)

    @property
    def is_down(self) -> bool:
        return bool(self.cuts)

    @property
    def is_silent(self) -> bool:
        return bool(self.cuts) and all(self.cuts)

    def cut(self, *, silent: bool = False) -> None:
        self.cuts += (silent,)
        for tap in list(self.taps):
            tap.sever()

    def mend(self, *, silent: bool = False) -> None:
        index = self.cuts.index(silent)
        self.cuts = self.cuts[:index] + self.cuts[index + 1 :]
        if not self.cuts:
            for tap in list(self.taps):  # connections that hung through the outage
                tap.abort()

    async def listen(self, accept: StreamFactory, address: Address, tls: ssl.SSLContext | None = None) -> Listener:
        return await self.world.network.listen(lambda: StreamTap(self, accept), address, tls)

    async def dial(self, protocol: asyncio.Protocol, address: Address, tls: ssl.SSLContext | None = None) -> None:
        if self.cuts:
            raise OSError(errno.ENETUNREACH, "the link is down")
        tap = StreamTap(self, lambda: protocol, dialled=True)
        await self.world.network.dial(tap, address, tls)
        if not tap.was_attached:
            raise OSError(errno.ENETUNREACH, "the link is down")

    async def listen_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> Listener:
        return await self.world.network.listen_udp(DatagramTap(self, protocol), address)

    async def dial_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> None:
        await self.world.network.dial_udp(DatagramTap(self, protocol), address)
