"""The addresses that a program meets its terminals on."""

import asyncio
import getpass
import random
import socket
import sqlite3
import ssl
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, cast

from ...network.interface import LOOPBACK, Address, Listener, StreamFactory
from ...network.sockets import SocketNetwork


def own_address(port: int) -> Address:
    """One of sixteen million loopback addresses, so that neither terminals nor parallel runs meet on a fixed port."""
    pick = random.SystemRandom().randrange
    return Address(f"127.{pick(1, 255)}.{pick(256)}.{pick(1, 255)}", port)


def vacant(port: int) -> Address:
    """With 0, any free port. Raises OSError if it is taken, so that no terminal dials a stranger's server."""
    with socket.create_server((LOOPBACK, port)) as probe:
        return Address(LOOPBACK, probe.getsockname()[1])


async def is_listening(address: Address) -> bool:
    try:
        transport, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, *address)
    except OSError:
        return False
    transport.close()
    return True


@contextmanager
def turn_at(ports: Iterable[int], waiting: Callable[[], object]) -> Iterator[None]:
    """Makes scenarios that need the same port of 127.0.0.1 take turns, across processes."""
    with ExitStack() as held:
        for port in sorted(set(ports) - {0}):
            # SQLite's lock works on every system, and ends with the process that holds it.
            path = Path(tempfile.gettempdir(), f"punchbench-{getpass.getuser()}-port-{port}.lock")
            lock = held.enter_context(closing(sqlite3.connect(path, timeout=0.2, isolation_level=None)))
            while not _take(lock):
                waiting()
        yield


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


class WatchedNetwork(SocketNetwork):
    """Tells of every connection and datagram that arrives, even at a terminal whose link is down."""

    def __init__(self) -> None:
        self.called: Callable[[], None] = lambda: None

    async def listen(self, accept: StreamFactory, address: Address, tls: ssl.SSLContext | None = None) -> Listener:
        def watched() -> asyncio.Protocol:
            self.called()
            return accept()

        return await super().listen(watched, address, tls)

    async def listen_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> Listener:
        return await super().listen_udp(_WatchedDatagrams(self, protocol), address)


class _WatchedDatagrams(asyncio.DatagramProtocol):
    def __init__(self, network: WatchedNetwork, inner: asyncio.DatagramProtocol) -> None:
        self._network = network
        self._inner = inner

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._inner.connection_made(cast(asyncio.DatagramTransport, transport))

    def datagram_received(self, data: bytes, addr: Any) -> None:
        self._network.called()
        self._inner.datagram_received(data, addr)
