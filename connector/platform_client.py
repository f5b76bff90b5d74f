"""Signed requests to the platform."""

from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import ValidationError

from ..network.http_client import Answer, HttpClient
from ..network.interface import Network
from ..timebase.moments import Instant
from ..wire import platform_api as api
from ..wire.signing import TIME_TOLERANCE, parse_http_date, signed_headers
from .config import PlatformAccess
from .platform_time import PlatformTime

Reply = TypeVar("Reply", bound=api.Message)


class PlatformError(Exception):
    """The platform did not accept the request, so the caller keeps whatever it was sending."""


class KeyRefused(PlatformError):
    pass


class PlatformClient:
    def __init__(self, access: PlatformAccess, time: PlatformTime, network: Network, timeout: float) -> None:
        self._access = access
        self._prefix = urlsplit(access.url).path.rstrip("/")
        self._timeout = timeout
        self._http = HttpClient(network, access.url, timeout=timeout, authority=access.authority)
        self.time = time
        self.last_date: Instant | None = None

    async def _send(self, path: str, body: bytes) -> Answer:
        signed_at = self.time.guess()
        headers = signed_headers(self._access.key, self._access.secret, signed_at, "POST", self._prefix + path, body)
        try:
            answer = await self._http.request("POST", path, body, headers | {"Content-Type": "application/json"})
        except OSError as error:
            raise PlatformError(str(error)) from None
        date = self.last_date = parse_http_date(answer.headers.get("Date", ""))
        if date is not None:
            if _fault(answer) == "timestamp":
                self.time.forget()
                self.time.observe(date, confirmed=False)
            elif answer.status < 300 and abs(date - signed_at) <= TIME_TOLERANCE + self._timeout:
                self.time.observe(date, confirmed=True)
        return answer

    def retries_after_wrong_time(self) -> int:
        return 1

    def retries_after_wrong_key(self) -> int:
        return 0

    async def post(self, path: str, message: api.Message, reply_type: type[Reply]) -> Reply:
        body = message.model_dump_json(exclude_none=True).encode()
        answer = await self._send(path, body)
        for fault, retries in (("timestamp", self.retries_after_wrong_time()), ("key", self.retries_after_wrong_key())):
            while retries and _fault(answer) == fault:
                retries -= 1
                answer = await self._send(path, body)
        if _fault(answer) == "key":
            raise KeyRefused("the platform refused the key or secret")
        if not 200 <= answer.status < 300:
            raise PlatformError(f"the platform answered {answer.status}: {answer.body[:200].decode(errors='replace')}")
        try:
            return reply_type.model_validate_json(answer.body)
        except ValidationError:
            raise PlatformError(f"the answer from {path} is not the platform's") from None

    async def deliver(self, path: str, batch: api.Message, size: int) -> list[api.Outcome]:
        """Posts a batch of `size` records, and returns what became of each."""
        results = (await self.post(path, batch, api.Receipt)).results
        if len(results) != size:
            raise PlatformError(f"the platform answered for {len(results)} of {size} records")
        return results

    async def close(self) -> None:
        await self._http.close()


def _fault(answer: Answer) -> str | None:
    if answer.status != 401:
        return None
    try:
        return api.Refusal.model_validate_json(answer.body).error
    except ValidationError:
        return "key"
