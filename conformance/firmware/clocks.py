"""Compares a terminal's clock with the PC's, and borrows it for tests that end with putting it back."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, TypeVar

from ...connector.readers.reader import PasswordRefused, TerminalError
from ...timebase.durations import spell_duration
from ...timebase.moments import Instant, Wall, format_wall, instant_at
from ...wire.errors import WireError
from .findings import Findings, Outcome, plain

Result = TypeVar("Result")

TOLERANCE = 30
SHIFT = 120  # how far a test moves the clock: past any firmware's tolerance, and no further
SLACK = 2  # a screen is read in whole seconds, and set in whole seconds
_RETRY_PAUSES = (0, 1, 2, 4, 8, 15)  # of wire time


class Reading(NamedTuple):
    screen: Wall
    offset: int | None = None
    ntp: bool = False
    zone: str = ""

    def __str__(self) -> str:
        settings = f", zone {self.zone}, NTP {'on' if self.ntp else 'off'}" if self.zone else ""
        return format_wall(self.screen) + settings


def how_far(seconds: float) -> str:
    if abs(seconds) < 1:
        return "within a second of"
    return f"{spell_duration(seconds)} {'behind' if seconds < 0 else 'ahead of'}"


def screen_against_pc(findings: Findings, screen: Wall, earliest: Instant, latest: Instant) -> Outcome:
    """`screen` was showing at some moment between the two instants."""
    zone = findings.plan.zone
    error = max(0, screen - zone.wall(latest)) + min(0, screen - zone.wall(earliest))
    return abs(error) <= TOLERANCE, f"{format_wall(screen)} is {how_far(error)} this PC's time in {zone}"


def instant_against_pc(screen: Wall, offset: int, now: Instant) -> Outcome:
    error = instant_at(screen, offset) - now
    return abs(error) <= TOLERANCE, f"the stated instant is {how_far(error)} this PC's"


async def to_the_end(work: Coroutine[Any, Any, Result]) -> Result:
    """A cancellation takes effect only when `work` has ended."""
    task, was_cancelled = asyncio.ensure_future(work), False
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            was_cancelled = True
    if was_cancelled:
        task.exception()
        raise asyncio.CancelledError
    return task.result()


class TerminalClock(ABC):
    @abstractmethod
    async def read(self) -> Reading: ...

    @abstractmethod
    async def set_by_hand(self, wanted: Reading) -> None:
        """Sets the zone and the screen, with NTP off."""

    async def turn_ntp_on(self, zone: str) -> None:
        """For the kinds that have it."""


class Loan:
    """A clock as it was found, running on."""

    def __init__(self, findings: Findings, clock: TerminalClock, found: Reading, asked_at: float) -> None:
        self._findings = findings
        self._clock = clock
        self._time = findings.plan.clock
        self._found_at = self._time.monotonic()
        self._doubt = self._found_at - asked_at
        self.found = found

    def as_found(self, shift: int = 0) -> Reading:
        elapsed = self._time.monotonic() - self._found_at
        return self.found._replace(screen=self.found.screen + shift + int(elapsed + 0.5))

    async def shift(self) -> int:
        """How far the screen is from where it would have been, less what the delays of the wire can explain."""
        earliest = self.as_found().screen
        screen = (await self._clock.read()).screen
        return max(0, screen - self.as_found().screen - round(self._doubt)) + min(0, screen - earliest)

    async def set(self, wanted: Reading) -> None:
        """A write is never abandoned, or it could land after the one that undoes it."""
        await to_the_end(self._clock.set_by_hand(wanted))

    async def try_setting(self) -> Outcome:
        await self.set(self.as_found(SHIFT))
        moved = await self.shift()
        return is_near(moved, SHIFT), f"a clock set {SHIFT} s forward moved the screen by {moved} s"

    async def _is_as_found(self) -> bool:
        now = await self._clock.read()
        return (now.ntp, now.zone) == (self.found.ntp, self.found.zone) and abs(await self.shift()) <= SLACK

    async def _put_back(self) -> bool:
        if await self._is_as_found():
            return True
        try:
            await self._clock.set_by_hand(self.as_found())
            is_on_time = abs(await self.shift()) <= SLACK  # asked before NTP can move it
        finally:
            if self.found.ntp:
                await self._clock.turn_ntp_on(self.found.zone)
        now = await self._clock.read()
        return is_on_time and (now.ntp, now.zone) == (self.found.ntp, self.found.zone)

    async def give_back(self) -> None:
        trouble = "the terminal does not take its settings back"
        for pause in _RETRY_PAUSES:
            await asyncio.sleep(pause)
            try:
                if await self._put_back():
                    self._findings.decide("clock-restored", True, f"the terminal is back at {self.as_found()}")
                    return
            except (OSError, TerminalError, WireError) as error:
                trouble = plain(error)
                if isinstance(error, PasswordRefused):
                    break
        seen = f"{trouble}. SET THE CLOCK BY HAND: it would now have been at {self.as_found()}"
        self._findings.decide("clock-restored", False, seen)


def is_near(moved: int, expected: int) -> bool:
    return abs(moved - expected) < SHIFT / 4


@asynccontextmanager
async def borrowed(findings: Findings, clock: TerminalClock) -> AsyncIterator[Loan]:
    asked_at = findings.plan.clock.monotonic()
    loan = Loan(findings, clock, await clock.read(), asked_at)
    findings.plan.say(f"Testing the clock, which is at {loan.found}. Nobody should punch meanwhile.")
    try:
        yield loan
    finally:
        await to_the_end(loan.give_back())
