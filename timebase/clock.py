"""The clock that a program is handed.

Polls, resends and lockouts run on this clock, so that a scenario can hold it still or speed it up. Write pacing and
I/O timeouts are wire time, and run on the event loop instead.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from .moments import Instant


class Timer(Protocol):
    def cancel(self) -> object: ...


class Clock(ABC):
    @abstractmethod
    def now(self) -> Instant:
        """What this machine believes the time is."""

    @abstractmethod
    def monotonic(self) -> float: ...

    @abstractmethod
    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer: ...

    async def sleep(self, seconds: float, unless: asyncio.Future[None] | None = None) -> None:
        """Waits for `seconds`, or until someone else completes `unless`."""
        woken = asyncio.get_running_loop().create_future() if unless is None else unless
        timer = self.call_later(seconds, lambda: wake(woken))
        try:
            await woken
        finally:
            timer.cancel()


def wake(sleeper: asyncio.Future[None] | None) -> None:
    if sleeper is not None and not sleeper.done():
        sleeper.set_result(None)


class Alarm:
    """A sleep that can be cut short. Ringing while nobody sleeps cuts the next sleep short."""

    __slots__ = ("_clock", "_rung", "_sleeper")

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._rung = False
        self._sleeper: asyncio.Future[None] | None = None

    def ring(self) -> None:
        self._rung = True
        wake(self._sleeper)

    async def sleep(self, seconds: float | None) -> None:
        """With None, sleeps until it is rung."""
        if not self._rung:
            self._sleeper = asyncio.get_running_loop().create_future()
            await (self._sleeper if seconds is None else self._clock.sleep(seconds, self._sleeper))
        self._rung = False


class SystemClock(Clock):
    def now(self) -> Instant:
        return Instant(time.time())

    def monotonic(self) -> float:
        return time.monotonic()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)
