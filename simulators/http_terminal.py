"""What the terminals that serve HTTP share. aiohttp parses the request; the device's own bytes answer it."""

import asyncio
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from typing import ClassVar

from aiohttp import web

from ..network import tls
from ..network.http_server import BodyTooLarge, HttpServer, RawReply, read_body
from ..network.interface import Address, Network
from ..wire.http_reply import request_line
from .simulator import F, Simulator
from .terminal import Terminal

BODY_LIMIT = 1 << 20

# Writes an endless answer, head included. It is cancelled when the client goes away.
Stream = Callable[[asyncio.Transport], Awaitable[None]]


class HttpTerminal(Simulator[F]):
    __slots__ = ("_server", "address")

    usual_port: ClassVar[int] = 80
    usual_password: ClassVar[str] = "punchbench1"
    can_push: ClassVar[bool] = True

    def __init__(self, terminal: Terminal, firmware: F, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        self._server = HttpServer(self._handle)
        self.address: Address | None = None

    @property
    @abstractmethod
    def https(self) -> bool: ...

    @property
    def clock_is_kept(self) -> bool:
        return True

    @abstractmethod
    def answer(self, request: web.BaseRequest, body: bytes | None) -> bytes | Stream:
        """The whole reply. `body` is None when it is over the limit."""

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self.terminal.witness.contacted()
        try:
            body = await read_body(request, BODY_LIMIT)
        except BodyTooLarge:
            body = None
        reply = self.answer(request, body)
        if isinstance(reply, bytes):
            return RawReply(reply)
        if request.transport:
            await reply(request.transport)
        return RawReply()

    async def listen(self, address: Address) -> Address:
        context = tls.server_context(tls.self_signed("terminal")) if self.https else None
        self.address = await self._server.listen(self.network, address, context)
        return self.address

    def site_extras(self) -> dict[str, object]:
        return {"https": True, "fingerprint": tls.self_signed("terminal").fingerprint} if self.https else {}

    def drop_connections(self) -> None:
        self._server.drop_connections()

    async def close(self) -> None:
        await self._server.close()

    @staticmethod
    def describe(data: bytes) -> str:
        return data.decode(errors="replace")

    request_name = staticmethod(request_line)
