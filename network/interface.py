"""The network that a program is handed: real sockets, or bytes in memory."""

import asyncio
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

LOOPBACK = "127.0.0.1"

StreamFactory = Callable[[], asyncio.Protocol]


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> Address:
    host, _, port = text.rpartition(":")
    if not host or not (port.isascii() and port.isdigit()) or int(port) > 65535:
        raise ValueError(f"{text!r} is not HOST:PORT; write it like 127.0.0.1:5005")
    return Address(host.strip("[]"), int(port))


@dataclass(frozen=True, slots=True)
class Listener:
    address: Address  # with the port that was really bound
    close: Callable[[], object]


class Network(ABC):
    __slots__ = ()

    @abstractmethod
    async def listen(self, accept: StreamFactory, address: Address, tls: ssl.SSLContext | None = None) -> Listener: ...

    @abstractmethod
    async def dial(self, protocol: asyncio.Protocol, address: Address, tls: ssl.SSLContext | None = None) -> None:
        """Returns once `protocol` is connected, or raises OSError."""

    @abstractmethod
    async def listen_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> Listener: ...

    @abstractmethod
    async def dial_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> None: ...
