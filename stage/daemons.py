"""The two programs that a scenario can stop, start and crash."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ..scenarios.faults import Crash
from .history import Row


class Daemon(ABC):
    @abstractmethod
    async def start(self) -> None:
        """At the start of the scenario, and again after each stop. What it has stored survives."""

    @abstractmethod
    async def stop(self) -> None:
        """Also called when it is not running."""

    def arm_crash(self, crash: Crash, died: Callable[[], None]) -> None:
        """Calls `died` at the moment that it dies. The stage then stops and starts it."""
        raise NotImplementedError

    def kill(self) -> bool:
        """Dies this instant, with nothing more on the wire or in storage. False if it was not running."""
        raise NotImplementedError

    def disarm_crash(self) -> None:
        pass


class ConnectorUnderTest(Daemon):
    takes_time = False  # scenario time passes while it starts, stops or is asked for its rows

    @abstractmethod
    async def rows(self) -> list[Row]:
        """What it has delivered so far."""

    def upgrade(self) -> None:
        """Called between a stop and a start."""
        raise NotImplementedError

    def pc_clock_stepped(self) -> None:
        """The stage's `pc` clock has a new skew."""

    def inside(self, measure: str, serial: str | None) -> float | None:
        """A measure of the reference connector's internals; None where there is no such value."""
        return None
