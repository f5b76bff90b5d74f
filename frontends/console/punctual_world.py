"""Running time that is never late for a step, so that what is served can be replayed to the second."""

import asyncio
import itertools
from collections.abc import Callable
from heapq import heappop, heappush
from inspect import isawaitable

from ...stage.worlds import SocketWorld
from ...timebase.moments import Instant

SPEED_LIMIT = 100_000
_LIFT, _STEP = 0, 1  # as in a run, a fault that ends at the time of a step has ended before it


class PunctualWorld(SocketWorld):
    """True time waits at each cue, and stands at exactly the cue's time while it is played."""

    def __init__(self, start: Instant) -> None:
        super().__init__(start)
        self._agenda: list[tuple[float, int, int, Callable[[], object]]] = []
        self._turns = itertools.count()
        self._standing_at: float | None = None
        self._is_playing = False

    def monotonic(self) -> float:
        return super().monotonic() if self._standing_at is None else self._standing_at

    def elapsed(self) -> float:
        running = self.monotonic()
        return self._agenda[0][0] if self._agenda and self._agenda[0][0] < running else running

    def now(self) -> Instant:
        return self.start + self.elapsed()

    def cue(self, elapsed: float, callback: Callable[[], object]) -> None:
        self._put(elapsed, _LIFT, callback)

    def cue_step(self, elapsed: float, step: Callable[[], object]) -> None:
        """What `step` returns is awaited, if it can be, before time goes on."""
        self._put(elapsed, _STEP, step)

    def _put(self, elapsed: float, rank: int, work: Callable[[], object]) -> None:
        heappush(self._agenda, (round(elapsed, 6), rank, next(self._turns), work))
        super().cue(elapsed, self._start_playing)

    async def catch_up(self) -> None:
        """Returns when every cue that is due has been played."""
        self._start_playing()
        await self.held.join()

    def _start_playing(self) -> None:
        if not self._is_playing:
            self._is_playing = True
            self.hold(self._play_due())

    async def _play_due(self) -> None:
        while self._agenda and self._agenda[0][0] <= round(super().monotonic(), 6):
            self._standing_at, _, _, work = heappop(self._agenda)
            try:
                if isawaitable(playing := work()):
                    await playing
            except Exception as error:
                asyncio.get_running_loop().call_exception_handler({"message": "a step failed", "exception": error})
            finally:
                self._standing_at = None
        self._is_playing = False
        self.set_speed(self.speed)  # timers that were booked while time stood still are due sooner than they seemed
