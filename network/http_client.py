"""An HTTP client for one server, on whichever network it is handed.

aiohttp parses the answers. Its session is not used: it costs as much as the rest of a poll, and reads the real clock.
"""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import ClientError, EofStream, StreamReader
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError

from . import tls
from .interface import Address, Network

ANSWER_LIMIT = 16 << 20


class HttpFailure(OSError):
    """No whole answer came."""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]  # names are matched without regard to case
    body: bytes


async def read_payload(payload: StreamReader, limit: int) -> bytes:
    body = bytearray()
    while chunk := await payload.readany():
        body += chunk
        if len(body) > limit:
            raise HttpFailure(f"the answer is over the limit of {limit >> 20} MiB")
    return bytes(body)


class HttpClient:
    """HTTPS is verified against the system's authorities, or `authority`, or a pinned SHA-256 fingerprint."""

    def __init__(
        self, network: Network, url: str, *, timeout: float = 10, authority: Path | None = None, pin: str | None = None
    ) -> None:
        parts = urlsplit(url)
        self._network = network
        self._address = Address(parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80))
        self._host = parts.netloc.rpartition("@")[2]
        self._prefix = parts.path.rstrip("/")
        self._timeout = timeout
        self._pin = pin and tls.parse_fingerprint(pin)
        self._tls = None
        if parts.scheme == "https":
            self._tls = tls.pinning_context() if pin else tls.verifying_context(authority)
        self._idle: list[ResponseHandler] = []

    async def _connection(self) -> ResponseHandler:
        while self._idle:
            connection = self._idle.pop()
            if connection.is_connected() and not connection.should_close:
                return connection
            connection.abort()
        connection = ResponseHandler(asyncio.get_running_loop())
        await self._network.dial(connection, self._address, self._tls)
        if self._tls and self._pin and connection.transport:
            seen = tls.peer_fingerprint(connection.transport)
            if seen != self._pin:
                connection.abort()
                raise HttpFailure(f"the certificate's SHA-256 fingerprint is {seen}, not the pinned one")
        connection.set_response_params(read_until_eof=True, auto_decompress=False)
        return connection

    def _head(self, method: str, target: str, body: bytes | None, headers: Mapping[str, str]) -> bytes:
        lines = [f"{method} {self._prefix}{target} HTTP/1.1", f"Host: {self._host}", *map(": ".join, headers.items())]
        if body is not None or method in ("POST", "PUT"):
            lines.append(f"Content-Length: {len(body or b'')}")
        if " " in target or not "".join(lines).isprintable():
            raise HttpFailure("the request would have a space in its target, or a control character in its head")
        return "\r\n".join((*lines, "", "")).encode()

    async def _exchange(self, request: bytes) -> Answer:
        connection = await self._connection()
        try:
            if connection.transport is None:
                raise HttpFailure("the connection was closed")
            connection.transport.write(request)
            message, payload = await connection.read()
            while message.code < 200:
                message, payload = await connection.read()
            body = await read_payload(payload, ANSWER_LIMIT)
        except BaseException:
            connection.abort()
            raise
        if connection.should_close:
            connection.close()
        else:
            self._idle.append(connection)
        return Answer(message.code, message.headers, body)

    async def request(
        self, method: str, target: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> Answer:
        """`target` is the path and query, sent exactly as given."""
        try:
            async with asyncio.timeout(self._timeout):
                return await self._exchange(self._head(method, target, body, headers or {}) + (body or b""))
        except TimeoutError:
            raise HttpFailure(f"no answer from {self._address} within {self._timeout:g} s") from None
        except (ClientError, HttpProcessingError, EofStream, OSError) as error:
            raise HttpFailure(f"{self._address}: {str(error) or type(error).__name__}") from None

    async def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
