"""An HTTP client for one server, on whichever network it is handed."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
from aiohttp.client_proto import ResponseHandler
from yarl import URL

from . import tls
from .interface import Address, Network

ANSWER_LIMIT = 16 << 20


class HttpFailure(OSError):
    """No whole answer came."""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]  # names are matched without regard to case
    body: bytes


class _Dialler(aiohttp.BaseConnector):
    def __init__(self, network: Network, url: URL, authority: Path | None, pin: str | None) -> None:
        super().__init__(keepalive_timeout=None, limit=0)  # the pool's own timer reads the host's clock
        self._network = network
        self._address = Address(url.host or "", url.port or 0)
        self._pin = pin and pin.replace(":", "").lower()
        self._tls = None
        if url.scheme == "https":
            self._tls = tls.pinning_context() if pin else tls.verifying_context(authority)

    async def _create_connection(self, req: Any, traces: Any, timeout: Any) -> ResponseHandler:
        protocol = ResponseHandler(self._loop)
        await self._network.dial(protocol, self._address, self._tls)
        if self._tls and self._pin and protocol.transport:
            seen = tls.fingerprint_of(protocol.transport.get_extra_info("ssl_object").getpeercert(True))
            if seen != self._pin:
                protocol.close()
                raise HttpFailure(f"the certificate's SHA-256 fingerprint is {seen}, not the pinned one")
        return protocol


class HttpClient:
    """HTTPS is verified against the system's authorities, or `authority`, or a pinned SHA-256 fingerprint."""

    def __init__(
        self, network: Network, url: str, *, timeout: float = 10, authority: Path | None = None, pin: str | None = None
    ) -> None:
        self._url = url.rstrip("/")
        self._timeout = timeout
        self._session = aiohttp.ClientSession(
            connector=_Dialler(network, URL(url), authority, pin),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # aiohttp rounds its timeouts up, so asyncio's is used
            skip_auto_headers=("Accept-Encoding", "Content-Type"),
        )

    async def request(
        self, method: str, target: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> Answer:
        """`target` is the path and query, sent exactly as given."""
        try:
            async with (
                asyncio.timeout(self._timeout),
                self._session.request(
                    method, URL(self._url + target, encoded=True), data=body, headers=headers, allow_redirects=False
                ) as response,
            ):
                received = bytearray()
                while chunk := await response.content.readany():
                    received += chunk
                    if len(received) > ANSWER_LIMIT:
                        raise HttpFailure(f"the answer is over the limit of {ANSWER_LIMIT >> 20} MiB")
                return Answer(response.status, response.headers, bytes(received))
        except TimeoutError:
            raise HttpFailure(f"no answer from {self._url} within {self._timeout:g} s") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise HttpFailure(f"{self._url}: {error or type(error).__name__}") from None

    async def close(self) -> None:
        await self._session.close()
