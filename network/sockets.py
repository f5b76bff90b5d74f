"""The network on real sockets."""

import asyncio
import ssl
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

from .interface import Address, Listener, Network, StreamFactory

Result = TypeVar("Result")


def run_on_sockets(main: Coroutine[Any, Any, Result]) -> Result:
    """Like `asyncio.run`, on the fastest event loop that this system has."""
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


class SocketNetwork(Network):
    async def listen(self, accept: StreamFactory, address: Address, tls: ssl.SSLContext | None = None) -> Listener:
        server = await asyncio.get_running_loop().create_server(accept, *address, ssl=tls, backlog=1024)
        return Listener(Address(address.host, server.sockets[0].getsockname()[1]), server.close)

    async def dial(self, protocol: asyncio.Protocol, address: Address, tls: ssl.SSLContext | None = None) -> None:
        await asyncio.get_running_loop().create_connection(lambda: protocol, *address, ssl=tls)

    async def listen_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> Listener:
        transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: protocol, tuple(address))  # type: ignore[arg-type]
        return Listener(Address(address.host, transport.get_extra_info("sockname")[1]), transport.close)

    async def dial_udp(self, protocol: asyncio.DatagramProtocol, address: Address) -> None:
        await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: protocol, remote_addr=(address[0], address[1])
        )
