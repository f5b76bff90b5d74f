"""Requests to a terminal that uses Digest, and what they show about its logins."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from aiohttp import ClientPayloadError
from aiohttp.http import HttpProcessingError

from ...connector.readers.reader import PasswordRefused, TerminalError
from ...network import tls
from ...network.http_client import Answer, HttpClient, HttpFailure
from ...network.line import Line
from ...wire.digest import DigestSigner, parse_digest
from ...wire.errors import WireError
from .findings import Findings, Outcome, plain
from .redaction import shown_body

_REJECTIONS = (400, 404, 405, 501)
_NONCE_USES_TRIED = 256


class Rejected(WireError):
    """The terminal does not accept such a request."""


class HttpSession:
    """Each request has a challenge of its own, since some firmware counts a worn nonce as a failed login."""

    _http: HttpClient

    def __init__(self, findings: Findings, clock_target: str) -> None:
        self._findings = findings
        self._plan = findings.plan
        self._clock_target = clock_target  # a harmless read that needs the password
        self._pin = self._plan.fingerprint
        self._is_refused = False
        self._connect()

    def _connect(self) -> None:
        plan = self._plan
        url = f"{'https' if self._pin else 'http'}://{plan.address}"
        self._http = HttpClient(plan.network, url, timeout=plan.timeout, pin=self._pin)

    async def close(self) -> None:
        await self._http.close()

    async def open(self) -> None:
        if not self._pin and not await self._speaks_plain_http():
            with suppress(OSError):  # the next request says what is wrong
                self._pin = await self._fingerprint()
                self._findings.notes.append(f"The certificate was not verified. Its --fingerprint is {self._pin}.")
                await self.close()
                self._connect()
        await self._findings.judge("login-required", self._is_guarded())
        self._findings.measure("https", bool(self._pin))
        await self.ask("GET", self._clock_target)

    async def _speaks_plain_http(self) -> bool:
        try:
            return (await self._http.request("GET", self._clock_target)).status != 400
        except HttpFailure:
            return False

    async def _dial(self, *, secure: bool) -> Line:
        line = Line()
        async with asyncio.timeout(self._plan.timeout):
            await self._plan.network.dial(line, self._plan.address, tls.pinning_context() if secure else None)
        return line

    async def _fingerprint(self) -> str:
        line = await self._dial(secure=True)
        try:
            return tls.peer_fingerprint(line.transport)
        finally:
            line.transport.abort()

    async def _is_guarded(self) -> Outcome:
        answer = await self._send("GET", self._clock_target)
        if answer.status == 200:
            return False, "the clock was read with no password"
        if answer.status != 401:
            raise TerminalError(f"the answer to a first request is {answer.status}: is this a {self._plan.kind}?")
        return (True, "it got 401 and a challenge") if _challenge_in(answer) else (False, "its 401 offers no Digest")

    async def _send(self, method: str, target: str, body: bytes | None = None, **headers: str) -> Answer:
        findings, is_signed = self._findings, "Authorization" in headers
        request = f"{method} {target}{'' if is_signed else ' (no password)'}"
        findings.frame(f"{request}\n{shown_body(body)}" if body else request, inbound=True)
        try:
            answer = await self._http.request(method, target, body, headers)
        except HttpFailure as error:
            if not isinstance(error.__context__, ClientPayloadError | HttpProcessingError):
                raise
            if "login-required" not in findings.checks:
                raise TerminalError(f"the first answer is not HTTP: is this a {self._plan.kind}?") from None
            findings.decide("framing", False, "an answer is not HTTP, or ended before the length that it states")
            raise TerminalError(plain(error)) from None
        findings.frame(f"{answer.status} {shown_body(answer.body)}", inbound=False)
        return answer

    async def _signer(self, password: str | None = None) -> DigestSigner | None:
        """None if the terminal asks for no password."""
        if self._is_refused:
            raise PasswordRefused("the terminal refused the user name or password")
        answer = await self._http.request("GET", self._clock_target)
        if challenge := _challenge_in(answer):
            return DigestSigner(self._plan.user, self._plan.password if password is None else password, challenge)
        if answer.status != 200:
            raise TerminalError(f"the terminal answers {answer.status} with no Digest challenge")
        return None

    async def _signed(self, signer: DigestSigner | None, target: str, signed_as: str = "") -> Answer:
        headers = {"Authorization": signer.header("GET", signed_as or target)} if signer else {}
        return await self._send("GET", target, None, **headers)

    async def ask(self, method: str, target: str, body: bytes | None = None, content_type: str = "") -> Answer:
        """After one refusal of the password, nothing more is sent."""
        headers = {"Content-Type": content_type} if content_type else {}
        if signer := await self._signer():
            headers["Authorization"] = signer.header(method, target)
        answer = await self._send(method, target, body, **headers)
        if answer.status == 401 or (answer.status == 403 and target == self._clock_target and method == "GET"):
            self._is_refused = True
            raise PasswordRefused("the terminal refused the user name or password, or has locked the account")
        if answer.status not in (200, *_REJECTIONS):
            raise TerminalError(f"the terminal answered {answer.status} to {method} {target}")
        return answer

    async def call(self, method: str, target: str, body: bytes | None = None, content_type: str = "") -> bytes:
        answer = await self.ask(method, target, body, content_type)
        if answer.status != 200:
            raise Rejected(f"the terminal answered {answer.status} to {method} {target}")
        return answer.body

    async def wear_a_nonce(self, measured: Callable[[int | None], object], most: int = _NONCE_USES_TRIED) -> Outcome:
        """Tells `measured` how many uses a nonce was good for, or None if it outlasted the test."""
        signer = await self._signer()
        if signer is None:
            return None, "the terminal asks for no password"
        for uses in range(most):
            answer = await self._signed(signer, self._clock_target)
            if answer.status == 200:
                continue
            seen = f"use {uses + 1} of a nonce got {answer.status}"
            if answer.status >= 500:
                return None, f"{seen}, which says nothing of the nonce"
            measured(uses)
            await self.ask("GET", self._clock_target)  # a good login, in case that was counted as a failed one
            is_renewed = bool(_challenge_in(answer))
            return is_renewed, f"{seen} {'with a' if is_renewed else 'and no'} challenge"
        measured(None)
        return True, f"a nonce was accepted {most} times"

    async def accepts_signature_of(self, signed_as: str, target: str) -> bool:
        status = (await self._signed(await self._signer(), target, signed_as)).status
        await self.ask("GET", self._clock_target)
        return status == 200

    async def try_wrong_password(self, read: Callable[[Answer], bool]) -> Outcome:
        """`read` is shown the refusal, and says whether a good login may follow to clear the count."""
        answer = await self._signed(await self._signer(secrets.token_hex(8)), self._clock_target)
        if answer.status != 200 and read(answer):
            await self.ask("GET", self._clock_target)
        return None if answer.status >= 500 else answer.status != 200, f"a wrong password got {answer.status}"

    @asynccontextmanager
    async def stream(self, target: str) -> AsyncIterator[asyncio.StreamReader | None]:
        """What follows the head of an endless answer, or None if it is refused."""
        signer, line = await self._signer(), await self._dial(secure=bool(self._pin))
        try:
            if self._pin and tls.peer_fingerprint(line.transport) != self._pin:
                raise TerminalError("the terminal's certificate has changed")
            credentials = f"Authorization: {signer.header('GET', target)}\r\n" if signer else ""
            self._findings.frame(f"GET {target}", inbound=True)
            line.write(f"GET {target} HTTP/1.1\r\nHost: {self._plan.address}\r\n{credentials}\r\n".encode())
            try:
                async with asyncio.timeout(self._plan.timeout):
                    head = await line.reader.readuntil(b"\r\n\r\n")
            except (asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                head = b""
            yield line.reader if head[9:12] == b"200" else None
        finally:
            line.transport.abort()


def _challenge_in(answer: Answer) -> dict[str, str] | None:
    return parse_digest(answer.headers.get("WWW-Authenticate", "")) if answer.status == 401 else None
