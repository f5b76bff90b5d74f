"""Requests to a terminal that uses Digest authentication."""

from collections.abc import Callable

from ...network.http_client import Answer, HttpClient
from ...network.interface import Address, Network
from ...wire.digest import DigestSigner, parse_digest
from ..config import TerminalConfig
from ..readers.reader import PasswordRefused, TerminalError

# Says whether an answer refuses the password itself, as opposed to a worn nonce.
RefusalReader = Callable[[Answer], PasswordRefused | None]


class DigestClient:
    """Keeps a nonce for as long as the terminal accepts it. A call spends one failed login at most.

    A bare 401 under a fresh nonce is taken for a wrong password. With `challenges_when_busy` it is taken for a busy
    terminal instead, once the password has worked.
    """

    def __init__(
        self,
        terminal: TerminalConfig,
        network: Network,
        timeout: float,
        refusal_in: RefusalReader,
        *,
        challenges_when_busy: bool = False,
    ) -> None:
        address = Address(terminal.host or "", terminal.port or (443 if terminal.https else 80))
        url = f"{'https' if terminal.https else 'http'}://{address}"
        self._http = HttpClient(network, url, timeout=timeout, pin=terminal.fingerprint)
        self._terminal = terminal
        self._refusal_in = refusal_in
        self._signer: DigestSigner | None = None
        self._challenges_when_busy = challenges_when_busy
        self._has_worked = False

    async def request(self, method: str, target: str, body: bytes | None = None, content_type: str = "") -> Answer:
        for _ in range(3):  # a worn nonce, a new challenge, and the request itself
            headers = {"Content-Type": content_type} if content_type else {}
            signer = self._signer
            if signer:
                headers["Authorization"] = signer.header(method, target)
            answer = await self._http.request(method, target, body, headers)
            if answer.status in (401, 403) and (refusal := self._refusal_in(answer)):
                self._signer = None
                raise refusal
            if answer.status != 401:
                self._has_worked |= answer.status == 200
                return answer
            challenge = parse_digest(answer.headers.get("WWW-Authenticate", ""))
            self._signer = (
                DigestSigner(self._terminal.username, self._terminal.password, challenge) if challenge else None
            )
            if signer and signer.uses == 1:
                if self._challenges_when_busy and self._has_worked:
                    raise TerminalError("the terminal is busy: it challenges a password that has worked")
                raise PasswordRefused("the terminal refused the user name or password")
        raise TerminalError("the terminal answers 401 without a Digest challenge")

    async def close(self) -> None:
        await self._http.close()
