"""What the terminals that only dial out have in common."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..network.interface import Address, Network
from ..runtime.tasks import Tasks
from ..timebase.clock import Alarm, Clock
from ..timebase.moments import to_datetime
from .backlog import Backlog
from .log import Record
from .simulator import F, Simulator
from .terminal import Terminal


@asynccontextmanager
async def within(clock: Clock, seconds: float) -> AsyncIterator[None]:
    """Like `asyncio.timeout`, in scenario time."""
    async with asyncio.timeout(None) as timeout:
        timer = clock.call_later(seconds, lambda: timeout.reschedule(0))
        try:
            yield
        finally:
            timer.cancel()


def digits_of(record: Record) -> tuple[int, ...]:
    """The year to the second, as the terminal sends them."""
    at = to_datetime(record.stamp)
    month, day = (2, 30) if record.event == "garbled" else (at.month, at.day)
    return at.year, month, day, at.hour, at.minute, at.second


class DiallingSimulator(Simulator[F]):
    __slots__ = ("_conversation", "backlog", "news", "server", "tasks")

    polled = False
    can_push = True

    def __init__(self, terminal: Terminal, firmware: F, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        self.backlog = Backlog(terminal.log)
        self.news = Alarm(terminal.time)  # rung when there is something to send
        self.server: Address | None = None
        self.tasks = Tasks()
        self._conversation: asyncio.Task[None] | None = None

    @abstractmethod
    async def converse(self, server: Address) -> None:
        """Talks to the server, as from power-on, until it is cancelled."""

    def push_to(self, address: Address) -> None:
        self.server = address
        if self._conversation:
            self._conversation.cancel()
        self._conversation = self.tasks.spawn(self.converse(address))

    def power_on(self, *, clock_lost: bool) -> None:
        super().power_on(clock_lost=clock_lost)
        if self.server:
            self.push_to(self.server)

    async def close(self) -> None:
        self.server = None
        await self.tasks.stop()

    def was_acknowledged(self, record: Record) -> bool:
        return self.backlog.was_acknowledged(record)
