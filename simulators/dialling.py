"""What the terminals that only dial out have in common."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..network.interface import Address, Network
from ..runtime.tasks import Tasks
from ..timebase.clock import Alarm, Clock
from ..timebase.moments import to_datetime
from .log import Log, Record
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


class Backlog:
    """The part of a log that no server has acknowledged. Acknowledging moves a mark, and erases nothing."""

    __slots__ = ("_furthest", "_log", "_mark", "_run")

    def __init__(self, log: Log) -> None:
        self._log = log
        self._mark = self._furthest = (log.wipes, 0)  # numbers start again after a wipe
        self._run = 0  # acknowledged since the backlog was last empty

    def _start(self) -> int:
        wipes, number = self._mark
        return max(0, number - self._log.first_number) if wipes == self._log.wipes else 0

    def __len__(self) -> int:
        return len(self._log.records) - self._start()

    def oldest(self, most: int) -> list[Record]:
        start = self._start()
        return self._log.records[start : start + most]

    def length_of_run(self) -> int:
        """The most records that any waiting one has had to wait for, itself included."""
        return len(self) + self._run if self else 0

    def acknowledge(self, record: Record) -> None:
        """Moves the mark past `record`, unless it has been wiped or overwritten on its way."""
        start, index = self._start(), record.number - self._log.first_number
        if start <= index and self._log.records[index : index + 1] == [record]:
            self.resume_at(record.number + 1)
            self._furthest = max(self._furthest, self._mark)
            self._run = self._run + index + 1 - start if self else 0

    def resume_at(self, number: int) -> None:
        self._mark = (self._log.wipes, number)

    def was_acknowledged(self, record: Record) -> bool:
        return (self._log.wipes, record.number) < self._furthest


class DiallingSimulator(Simulator[F]):
    __slots__ = ("_conversation", "backlog", "is_exchanging", "news", "server", "tasks")

    polled = False
    can_push = True

    def __init__(self, terminal: Terminal, firmware: F, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        self.backlog = Backlog(terminal.log)
        self.news = Alarm(terminal.time)  # rung when there is something to send
        self.server: Address | None = None
        self.is_exchanging = False  # it waits for the server, and not for scenario time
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
