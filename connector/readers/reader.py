"""What the polling core asks of each kind of terminal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...network.interface import Network
from ...runtime.parts import Parts
from ...timebase.moments import Wall
from ...timebase.zones import RuleZone
from ...wire.punches import Direction
from ..config import TerminalConfig

START_OF_LOG = ""


class TerminalError(Exception):
    """The poll failed. OSError and WireError mean the same."""


class PasswordRefused(TerminalError):
    """Trying again soon would lock the connector out. `locked_for` is set if that has happened already."""

    def __init__(self, message: str, locked_for: float = 0) -> None:
        super().__init__(message)
        self.locked_for = locked_for


@dataclass(frozen=True, slots=True)
class ClockReading:
    screen: Wall
    offset: int | None = None  # the offset that the terminal states, if it states one
    ntp: bool = False
    zone: str = ""  # the terminal's zone setting, in any form that changes when the setting does

    def has_settings_of(self, other: "ClockReading") -> bool:
        return self.ntp == other.ntp and self.zone == other.zone


class Entry(NamedTuple):
    """A punch. Door events, refusals and strangers never become entries."""

    key: str  # with `user`, names the record the same way on every read, whatever happens to the zone
    user: str
    screen: Wall | None  # None for a record that cannot be understood, which is kept aside
    direction: Direction = "none"
    offset: int | None = None  # the offset that the terminal states for it


class LogSize(NamedTuple):
    records: int
    full: bool


class Reader(ABC):
    """One terminal. A poll calls `open`, `read_clock`, then whatever it needs, and always `close`.

    A read returns everything that was asked for or raises: it never returns a short log.
    """

    sets_clock: ClassVar[bool] = False
    stamps_instants: bool = False  # the log holds instants, so `screen` came from the present zone

    def __init__(self, terminal: TerminalConfig, network: Network, timeout: float, parts: Parts) -> None:
        self.terminal = terminal
        self.network = network
        self.timeout = timeout
        self.parts = parts

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        """Ends a poll, failed or not. It must not raise."""

    async def shut_down(self) -> None:
        """Releases what is kept between polls."""

    @abstractmethod
    async def read_clock(self) -> ClockReading: ...

    async def log_size(self) -> LogSize | None:
        """For a terminal that can only send its whole log, so that an unchanged one can be skipped."""
        return None

    @abstractmethod
    async def end_mark(self) -> str:
        """Names the newest record, in the terminal's own order; START_OF_LOG if there is none."""

    @abstractmethod
    async def after(self, mark: str) -> tuple[list[Entry], str]:
        """The punches made after the marked record, and the new mark.

        If that very record is gone (wiped, overwritten, or its number now names another), the whole log is new.
        """

    @abstractmethod
    async def between(self, start: Wall, end: Wall | None, offset: int | None) -> list[Entry]:
        """The punches stamped in a span of screen times, ends included. Bounds are written with `offset`."""

    async def set_clock(self, wall: Wall, offset: int | None, ntp: bool) -> None:
        """Writes `wall` with `offset`, and `ntp` as the time mode, where the protocol carries those."""
        raise TerminalError("this reader cannot write")

    async def set_zone(self, zone: RuleZone) -> None:
        """Leaves the time mode as it is."""
        raise TerminalError("this reader cannot write")
