"""The base of the listeners for terminals that push over HTTP."""

import asyncio
from abc import abstractmethod
from typing import Any, NamedTuple

from aiohttp import web

from ...network.http_server import BodyTooLarge, Handler, HttpServer, RawReply, read_body
from ...network.interface import Address
from ...timebase.moments import Instant
from ...wire.errors import WireError
from ...wire.http_reply import http_reply
from ...wire.signing import format_http_date
from ..context import Context, log
from .base import SLOW_LIMIT, PushListener
from .forwarder import Forwarder


class Reply(NamedTuple):
    status: int
    text: str = ""
    date: Instant | None = None  # a terminal may set its clock by it, so there is none unless it is given


class _ImpatientServer(HttpServer):
    """Gives each connection a limited time for its one request."""

    def __init__(self, handler: Handler) -> None:
        super().__init__(handler)
        self._deadlines: dict[object, asyncio.TimerHandle] = {}

    def _accept(self) -> asyncio.Protocol:
        connection = super()._accept()
        self._deadlines[connection] = asyncio.get_running_loop().call_later(SLOW_LIMIT, self._drop, connection)
        return connection

    def _drop(self, connection: Any) -> None:
        del self._deadlines[connection]
        if connection.transport:
            connection.transport.abort()

    def release(self, connection: object) -> None:
        if deadline := self._deadlines.pop(connection, None):
            deadline.cancel()

    async def close(self) -> None:
        for connection in list(self._deadlines):
            self.release(connection)
        await super().close()


class HttpListener(PushListener):
    body_limit = 4 << 20

    def __init__(self, context: Context, forwarder: Forwarder) -> None:
        super().__init__(context, forwarder)
        self._server = _ImpatientServer(self._handle)

    @abstractmethod
    async def answer(self, request: web.BaseRequest, body: bytes) -> Reply:
        """A WireError is answered with 400."""

    async def start(self, address: Address) -> Address:
        return await self._server.listen(self.context.network, address)

    async def stop(self) -> None:
        await self._server.close()

    async def _handle(self, request: web.BaseRequest) -> RawReply:
        try:
            reply = await self.answer(request, await read_body(request, self.body_limit))
        except BodyTooLarge:
            reply = Reply(413, f"the body is over the limit of {self.body_limit >> 20} MiB")
        except WireError as error:
            reply = Reply(400, str(error))
        finally:
            self._server.release(request.protocol)
        if reply.status in (400, 413):
            log.warning("refused a request from %s: %s", request.remote, reply.text)
        body = reply.text.encode(errors="replace")
        date = [] if reply.date is None else [f"Date: {format_http_date(reply.date)}"]
        headers = [*date, "Content-Type: text/plain", f"Content-Length: {len(body)}", "Connection: close"]
        return RawReply(http_reply(reply.status, headers, body))
