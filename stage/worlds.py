"""The worlds that a scenario is played in. A world is true time, and a network.

Virtual: the loop jumps and bytes move in memory. Stepped: real sockets, and time stands still until it is moved.
Live: real sockets, and time runs.
"""

import asyncio
import itertools
import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from heapq import heappop, heappush
from typing import Any, TypeVar

from ..network.interface import Network
from ..network.sockets import SocketNetwork
from ..runtime.tasks import Tasks
from ..timebase.clock import Clock, Timer, wake
from ..timebase.moments import Instant
from .memory_network import MemoryNetwork
from .virtual_loop import VirtualLoop

Result = TypeVar("Result")
_CUE, _ORDINARY = 0, 1


class World(Clock):
    """`monotonic` is the scenario time that has elapsed since `start`."""

    network: Network
    is_virtual = False
    speed = 0.0  # against real time, where time runs by itself

    def __init__(self, start: Instant) -> None:
        self.start = start
        self.held = Tasks()

    def now(self) -> Instant:
        return self.start + self.monotonic()

    @abstractmethod
    def cue(self, elapsed: float, callback: Callable[[], object]) -> None:
        """Calls back at that time, before any poll or other timer that is due with it."""

    async def reach(self, elapsed: float) -> None:
        """Returns at that time, before any poll or other timer that is due with it."""
        if elapsed > self.monotonic():
            reached = asyncio.get_running_loop().create_future()
            self.cue(elapsed, lambda: wake(reached))
            await reached

    def hold(self, work: Coroutine[Any, Any, Any]) -> None:
        """Starts work that stepped time must wait for."""
        self.held.spawn(work)


class VirtualWorld(World):
    is_virtual = True

    def __init__(self, start: Instant, loop: VirtualLoop) -> None:
        super().__init__(start)
        self.network = MemoryNetwork()
        self._loop = loop

    def now(self) -> Instant:
        return self.start + self._loop.time()

    def monotonic(self) -> float:
        return self._loop.time()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        timer: Timer = self._loop.call_later(seconds, callback)
        return timer

    def cue(self, elapsed: float, callback: Callable[[], object]) -> None:
        self._loop.call_first_at(elapsed, callback)


def run_virtual(start: Instant, main: Callable[[VirtualWorld], Coroutine[Any, Any, Result]]) -> Result:
    loop = VirtualLoop()  # type: ignore[abstract]  # it has no sockets, pipes or signals
    return loop.run(main(VirtualWorld(start, loop)))


class _Appointment:
    __slots__ = ("callback",)

    def __init__(self, callback: Callable[[], object]) -> None:
        self.callback: Callable[[], object] | None = callback

    def cancel(self) -> None:
        self.callback = None


class SocketWorld(World):
    """Stepped while its speed is 0, as it is at first, and live at any other speed."""

    def __init__(self, start: Instant, network: Network | None = None) -> None:
        super().__init__(start)
        self.network = network or SocketNetwork()
        self.worst_lag = 0.0  # the latest that a cue has fired, in scenario seconds
        self._loop = asyncio.get_running_loop()
        self._elapsed, self._anchor = 0.0, 0.0
        self._diary: list[tuple[float, int, int, _Appointment]] = []
        self._order = itertools.count()
        self._alarm: asyncio.TimerHandle | None = None

    def monotonic(self) -> float:
        return self._elapsed + (self._loop.time() - self._anchor) * self.speed

    def set_speed(self, speed: float) -> None:
        self._elapsed, self._anchor, self.speed = self.monotonic(), self._loop.time(), speed
        self._set_alarm()

    def follow_host(self) -> None:
        """From now on true time is the host's. The world's start must not lie ahead."""
        self.set_speed(1)
        self._elapsed = Instant(time.time()) - self.start

    def _book(self, elapsed: float, rank: int, callback: Callable[[], object]) -> _Appointment:
        appointment = _Appointment(callback)
        heappush(self._diary, (round(elapsed, 6), rank, next(self._order), appointment))
        if self._diary[0][3] is appointment:
            self._set_alarm()
        return appointment

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return self._book(self.monotonic() + seconds, _ORDINARY, callback)

    def cue(self, elapsed: float, callback: Callable[[], object]) -> None:
        self._book(elapsed, _CUE, callback)

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        if self.speed and self._diary:
            self._alarm = self._loop.call_later(
                max(0.001, (self._diary[0][0] - self.monotonic()) / self.speed), self._ring
            )

    def _ring(self) -> None:
        now = self.monotonic()
        while self._diary and self._diary[0][0] <= now:
            due, rank, _, appointment = heappop(self._diary)
            if rank == _CUE:
                self.worst_lag = max(self.worst_lag, now - due)
            if appointment.callback:
                self._loop.call_soon(self._keep, appointment)
        self._set_alarm()

    @staticmethod
    def _keep(appointment: _Appointment) -> None:
        if appointment.callback:
            appointment.callback()

    async def reach(self, elapsed: float) -> None:
        await (super().reach(elapsed) if self.speed else self.step_to(elapsed))

    async def step_to(self, elapsed: float, quiet: Callable[[], Awaitable[object]] | None = None) -> None:
        """Moves time on at once, stopping at each timer until held work is done and `quiet` has returned."""
        speed = self.speed
        self.set_speed(0)
        try:
            await self.held.join()
            while self._diary and self._diary[0][:2] < (elapsed, _ORDINARY):
                due, _, _, appointment = heappop(self._diary)
                if appointment.callback:
                    self._elapsed = max(self._elapsed, due)
                    appointment.callback()
                    await asyncio.sleep(0)
                    await self.held.join()
                    if quiet:
                        await quiet()
            self._elapsed = max(self._elapsed, elapsed)
        finally:
            self.set_speed(speed)


class PcClock(Clock):
    """The clock of the connector's machine."""

    def __init__(self, world: World, skew: float) -> None:
        self._world = world
        self.skew = skew

    def now(self) -> Instant:
        return self._world.now() + self.skew

    def monotonic(self) -> float:
        return self._world.monotonic()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return self._world.call_later(seconds, callback)
