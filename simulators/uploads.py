"""The queue of a terminal that posts its events to an HTTP server."""

import base64
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from ..network.http_client import HttpClient
from ..network.interface import Network
from ..runtime.tasks import Tasks
from ..timebase.clock import Alarm
from ..wire.digest import DigestSigner, parse_digest
from .terminal import Terminal

Event = TypeVar("Event")


class Post(NamedTuple):
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True, slots=True)
class Receiver:
    url: str  # scheme, host and port
    path: str = "/"
    authentication: Literal["none", "basic", "digest"] = "none"
    username: str = ""
    password: str = ""


class Uploader(Generic[Event]):
    """Posts the oldest event until it gets a 200, while the rest wait. Make it once there is a receiver.

    `write` is called for each try, and is told whether the event was held up by a failure.
    With `heartbeat`, the post from `beat` is sent, once, after that many idle seconds.
    """

    def __init__(
        self,
        terminal: Terminal,
        network: Network,
        receiver: Receiver,
        write: Callable[[Event, bool], Post],
        *,
        resend: float,
        timeout: float,
        heartbeat: float | None = None,
        beat: Callable[[], Post] | None = None,
    ) -> None:
        self.receiver = receiver  # may be replaced at any time
        self.waiting: deque[Event] = deque(maxlen=terminal.log.capacity)
        self._terminal = terminal
        self._network = network
        self._write = write
        self._resend = resend
        self._timeout = timeout
        self._heartbeat = heartbeat
        self._beat = beat
        self._alarm = Alarm(terminal.time)
        self._tasks = Tasks()
        self._task = self._tasks.spawn(self._run())

    def add(self, *events: Event) -> None:
        self.waiting.extend(events)
        self._alarm.ring()

    def cancel(self) -> None:
        self._task.cancel()

    async def close(self) -> None:
        await self._tasks.stop()

    async def _run(self) -> None:
        time = self._terminal.time
        while True:
            await self._drain()
            idle_since = time.monotonic()
            await self._alarm.sleep(self._heartbeat)
            if self._beat and not self.waiting and time.monotonic() > idle_since:
                await self.post(self._beat())

    async def _drain(self) -> None:
        is_late = False
        failed: tuple[Event, Post] | None = None  # an event may be sent for days, so it is not written each time
        while self.waiting:
            event = self.waiting[0]
            post = failed[1] if failed and failed[0] is event else self._write(event, is_late)
            failed = (event, post) if is_late else None
            status = await self.post(post)
            if status is not None:
                self._terminal.witness.contacted()
                self._terminal.witness.transferred(1)
            if status != 200:
                is_late = True
                await self._terminal.time.sleep(self._resend)
            elif self.waiting and self.waiting[0] is event:  # else it was wiped or overwritten meanwhile
                self.waiting.popleft()

    async def post(self, post: Post) -> int | None:
        """One try, on a connection of its own. Returns the status, or None if no answer came."""
        receiver, headers = self.receiver, dict(post.headers)
        if receiver.authentication == "basic":
            credentials = f"{receiver.username}:{receiver.password}".encode(errors="replace")
            headers["Authorization"] = f"Basic {base64.b64encode(credentials).decode()}"
        try:
            client = HttpClient(self._network, receiver.url, timeout=self._timeout)
            try:
                answer = await client.request("POST", receiver.path, post.body, headers)
                challenge = parse_digest(answer.headers.get("WWW-Authenticate", ""))
                if answer.status == 401 and challenge and receiver.authentication == "digest":
                    signer = DigestSigner(receiver.username, receiver.password, challenge)
                    headers["Authorization"] = signer.header("POST", receiver.path)
                    answer = await client.request("POST", receiver.path, post.body, headers)
            finally:
                await client.close()
        except (OSError, ValueError):  # ValueError: a client configured a receiver that is no URL
            return None
        return answer.status
