"""An aiohttp server on whichever network it is handed."""

import asyncio
import logging
import ssl
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from .interface import Address, Listener, Network

Handler = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


class BodyTooLarge(Exception):
    pass


async def read_body(request: web.BaseRequest, limit: int) -> bytes:
    if not request.body_exists:
        return b""
    if (request.content_length or 0) > limit:
        raise BodyTooLarge
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = bytearray()
    while chunk := await request.content.readany():
        body += chunk
        if len(body) > limit:
            raise BodyTooLarge
    return bytes(body)


class _OurFailuresOnly(logging.Logger):
    """A peer's garbage or cut connection is routine. Any other error in a handler is a bug, and must surface."""

    def exception(self, msg: object, *args: object, exc_info: Any = True, **_: Any) -> None:
        if not isinstance(exc_info, HttpProcessingError | ConnectionError | web.RequestPayloadError):
            error = exc_info if isinstance(exc_info, BaseException) else None
            asyncio.get_running_loop().call_exception_handler({"message": str(msg), "exception": error})


_LOGGER = _OurFailuresOnly("punchbench.http", logging.ERROR)


class HttpServer:
    __slots__ = ("_handler", "_listener", "_server")

    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._server: web.Server | None = None  # made at the first connection, so that an idle terminal is small
        self._listener: Listener | None = None

    def _accept(self) -> asyncio.Protocol:
        if self._server is None:
            self._server = web.Server(
                self._handler, access_log=None, logger=_LOGGER, handler_cancellation=True, tcp_keepalive=False
            )
        return self._server()

    async def listen(self, network: Network, address: Address, tls: ssl.SSLContext | None = None) -> Address:
        self._listener = await network.listen(self._accept, address, tls)
        return self._listener.address

    def drop_connections(self) -> None:
        for connection in self._server.connections if self._server else ():
            if connection.transport:
                connection.transport.abort()

    async def close(self) -> None:
        if self._listener:
            self._listener.close()
        self.drop_connections()
        await asyncio.sleep(0)


class RawReply(web.StreamResponse):
    """Bytes sent exactly as given, and then a close: aiohttp would tidy a device's odd headers, and add its own."""

    def __init__(self, data: bytes = b"") -> None:
        super().__init__()
        self._data = data
        self.force_close()

    async def prepare(self, request: web.BaseRequest) -> None:
        if self._data and request.transport and not request.transport.is_closing():
            request.transport.write(self._data)

    async def write_eof(self, data: bytes = b"") -> None:
        pass
