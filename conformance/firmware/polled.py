"""The course of a probe of a terminal that is polled."""

from abc import abstractmethod
from typing import NamedTuple

from ...timebase.durations import spell_duration
from ...timebase.moments import Wall, format_wall
from ...wire.punches import Direction
from .checks import PUNCH
from .clocks import SLACK, Loan, Reading, TerminalClock, borrowed, instant_against_pc, screen_against_pc
from .findings import Findings, Outcome
from .plan import PUNCH_NOW

_ENOUGH_RECORDS = 2  # for two pages, and for a record on either side of a bound
_TRIES = 3
_OF_THE_WIRE = ("framing", "checksums")  # no punch excuses these


class LogMark(NamedTuple):
    records: int
    newest: int  # tells a full log that has moved from one that has not


class Punch(NamedTuple):
    screens: tuple[Wall, ...]  # what its stamp can mean
    direction: Direction


class PolledProbe(TerminalClock):
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.plan = findings.plan
        self.reading: Reading | None = None
        self.guided: list[Punch] = []  # the punches that were asked for

    @abstractmethod
    async def open(self) -> bool:
        """Logs in. False if the terminal is of a sort that the probe cannot talk to."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def log_mark(self) -> LogMark: ...

    @abstractmethod
    async def punches_after(self, mark: LogMark) -> list[Punch]: ...

    @abstractmethod
    async def examine_log(self) -> None: ...

    @abstractmethod
    async def examine_the_rest(self) -> None:
        """What could cost the session or a login, and so comes last."""

    async def examine_zone(self, reading: Reading) -> None:
        """For the kinds that have one."""

    async def test_clock(self, loan: Loan) -> None:
        """What else there is to learn from a clock that can be set."""

    async def run(self) -> None:
        try:
            if await self.open():
                await self._examine()
        finally:
            await self.close()

    async def _examine(self) -> None:
        if await self.findings.judge("clock-format", self._read_clock()):
            await self._examine_clock()
            await self._guide()
        await self._examine_steady_log()
        if self.plan.allow_writes and self.reading:
            await self._borrow_clock()
        await self.examine_the_rest()
        self.findings.decide("framing", True, "every answer was whole")

    async def _read_clock(self) -> Outcome:
        self.reading = await self.read()
        return True, f"it reads {format_wall(self.reading.screen)}"

    async def _examine_clock(self) -> None:
        findings, asked_at = self.findings, self.plan.clock.now()
        reading, now = await self.read(), self.plan.clock.now()
        findings.decide("screen-time", *screen_against_pc(findings, reading.screen, asked_at, now))
        if reading.offset is not None:
            findings.decide("stated-instant", *instant_against_pc(reading.screen, reading.offset, now))
        await self.examine_zone(reading)

    async def _guide(self) -> None:
        if self.plan.punch == "never":
            return
        count = (await self.log_mark()).records
        if self.plan.punch == "always" or count < _ENOUGH_RECORDS:
            self.findings.steps.add(PUNCH)
            for _ in range(max(1, _ENOUGH_RECORDS - count)):
                if not await self.findings.judge("punch-stamped", self.take_punch()):
                    return

    async def await_punch(self, mark: LogMark) -> list[Punch]:
        clock = self.plan.clock
        self.plan.say(PUNCH_NOW)
        deadline = clock.monotonic() + self.plan.wait
        while not (punches := await self.punches_after(mark)) and clock.monotonic() < deadline:
            await clock.sleep(1)
        return punches

    async def take_punch(self) -> Outcome:
        earliest = (await self.read()).screen - SLACK
        punches = await self.await_punch(await self.log_mark())
        if not punches:
            return None, f"no punch was logged within {spell_duration(self.plan.wait)}"
        latest = (await self.read()).screen + SLACK
        self.guided += punches
        for punch in punches:
            if not any(earliest <= screen <= latest for screen in punch.screens):
                stamp, screen = format_wall(punch.screens[0]), format_wall(latest - SLACK)
                return False, f"a new punch is stamped {stamp}, and the screen shows {screen}"
        return True, "the punch is stamped with the time that the screen showed"

    async def _examine_steady_log(self) -> None:
        """People punch while a terminal is probed. A log that moved is read again, and is not blamed."""
        findings = self.findings
        before = dict(findings.checks)
        for _ in range(_TRIES):
            findings.checks = before | {id: each for id, each in findings.checks.items() if id in _OF_THE_WIRE}
            mark = await self.log_mark()
            await self.examine_log()
            if await self.log_mark() == mark:
                return
        for id, check in findings.checks.items():
            if check.ok is False and id not in before and id not in _OF_THE_WIRE:
                check.ok, check.detail = None, f"the log kept changing while it was read ({check.detail})"

    async def _borrow_clock(self) -> None:
        mark = await self.log_mark()
        async with borrowed(self.findings, self) as loan:
            if await self.findings.judge("clock-set", loan.try_setting()):
                await self.test_clock(loan)
            else:
                self.findings.excuse = "the clock cannot be set"
        if punches := await self.punches_after(mark):
            stamps = ", ".join(format_wall(punch.screens[0]) for punch in punches)
            self.findings.notes.append(f"Punches were made during the clock tests, and may be stamped wrong: {stamps}")
