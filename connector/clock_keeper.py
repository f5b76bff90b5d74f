"""Watches a terminal's clock, and sets it where the reader can."""

from dataclasses import replace

from ..timebase.durations import spell_clock_error
from ..timebase.moments import HOUR, Instant, Wall, format_wall
from ..wire import platform_api as api
from .context import Context
from .interpreter import TOLERANCE
from .platform_client import PlatformError
from .position import Position, Sighting
from .readers.reader import ClockReading, Reader

_AGREEMENT = 5  # seconds by which a fresh answer may differ from the estimate
_NEAR_A_CHANGE = TOLERANCE + 15  # this close to a change of offset, a good clock can look an hour off


class ClockKeeper:
    def __init__(self, context: Context, reader: Reader) -> None:
        self.context = context
        self.reader = reader
        self.error: int | None = None
        self.asked = False  # someone pressed "set the clock now"

    def tolerance(self) -> int:
        return TOLERANCE

    def pause_between_sets(self) -> float:
        return 6 * HOUR

    def is_forced(self) -> bool:
        return self.asked

    def time_mode(self, reading: ClockReading) -> bool:
        return reading.ntp

    async def refresh_time(self) -> bool:
        """Whether a fresh answer from the platform bears out the time that is about to be written."""
        platform, pc = self.context.platform, self.context.pc
        expected, sent = self.context.time.guess(), pc.monotonic()
        try:
            await platform.post(api.PING, api.Message(), api.Message)
        except PlatformError:
            return False
        date = platform.last_date
        return date is not None and pc.monotonic() - sent <= _AGREEMENT and abs(date - expected) <= _AGREEMENT

    def record_correction(self, error: int, since: Wall, until: Wall) -> None:
        span = f"from {format_wall(since)} or earlier to {format_wall(until)}"
        off = spell_clock_error(error)
        text = f"the clock was {off} {span} and has been set; punches keep the times that they showed"
        self.context.report("clock-set", self.reader.terminal, text)

    async def keep(self, position: Position, reading: ClockReading, now: Instant) -> Position:
        """`reading` was taken at `now`."""
        context, reader = self.context, self.reader
        if context.zone.offset_at(now - _NEAR_A_CHANGE) != context.zone.offset_at(now + _NEAR_A_CHANGE):
            return position
        error = self.error = context.interpreter.clock_error(reading, now)
        is_off = abs(error) > self.tolerance()
        wrong_zone = is_off and context.interpreter.in_wrong_zone(reading, now)
        if is_off and position.clock_off_since is None:
            position = replace(position, clock_off_since=context.zone.wall(now))
            cause = ": it is on NTP in a wrong zone, so its punches are converted" if wrong_zone else ""
            text = f"the clock is {spell_clock_error(error)}{cause}"
            context.report("wrong-zone" if wrong_zone else "clock-off", reader.terminal, text)
        elif not is_off and position.clock_off_since is not None:
            position = replace(position, clock_off_since=None)

        may_write = reader.sets_clock and (context.config.correct_zones if wrong_zone else context.config.set_clocks)
        if self.is_forced():
            is_due = abs(error) >= 1
        else:
            is_due = is_off and (
                position.clock_set_at is None or now - position.clock_set_at >= self.pause_between_sets()
            )
        if not (may_write and is_due):
            if self.asked and is_due:
                context.report("clock-not-set", reader.terminal, "this connector may not set this terminal's clock")
            self.asked = False
            return position
        if not await self.refresh_time():
            return position
        return await self._set(position, reading, error, wrong_zone)

    async def _set(self, position: Position, reading: ClockReading, error: int, wrong_zone: bool) -> Position:
        context, reader = self.context, self.reader
        now = context.time.guess()
        wall = context.zone.wall(now)
        if wrong_zone:
            await reader.set_zone(context.zone.as_rule(now))
        else:
            await reader.set_clock(wall, context.interpreter.set_offset(reading, now), self.time_mode(reading))
        after = await reader.read_clock()
        now = context.time.guess()
        self.error = context.interpreter.clock_error(after, now)
        if abs(self.error) > TOLERANCE:
            text = f"the set did not hold: the clock is {spell_clock_error(self.error)}"
            context.report("clock-set-failed", reader.terminal, text)
        else:
            self.record_correction(error, position.clock_off_since or wall, wall)
        set_at = position.clock_set_at if self.asked else now
        self.asked = False
        position = context.tracker.after_clock_set(position, wall)
        return replace(position, clock_set_at=set_at, sighting=Sighting(after, now))
