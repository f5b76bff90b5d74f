"""Where reading has got to on one terminal, and the rules by which that moves.

A position follows the log in two ways. The *mark* is the last record read, in the terminal's own order; it finds
every new record whatever the clock does. The *watermark* is a screen time; it says where to start when there is no
mark yet, and it is what a rewind moves. Every doubt is settled by reading more, since the spool drops repeats.
"""

import math
from dataclasses import dataclass, replace

from ..timebase.moments import DAY, EARLIEST, HOUR, MINUTE, Instant, Wall
from .readers.reader import ClockReading, LogSize

DEFAULT_REWIND = 48 * HOUR
LONGEST_REWIND = 30 * DAY
RECHECK_EVERY = 15 * MINUTE
CLOCK_SLACK = 2  # seconds: screens and Date headers show whole seconds


@dataclass(frozen=True, slots=True)
class Sighting:
    """A reading of the terminal's clock, and the platform's time then if that was known."""

    reading: ClockReading
    at: Instant | None


@dataclass(frozen=True, slots=True)
class Position:
    watermark: Wall | None = None
    mark: str | None = None
    rewound: bool = False  # the span from the watermark on is still to be read again
    went_back: bool = False  # the log may hold stamps that the screen has yet to reach again
    count: int | None = None  # records in the log at the last whole read
    backfill: tuple[Wall, Wall] | None = None
    handover: Wall | None = None  # the last one applied
    sighting: Sighting | None = None
    steady_since: Instant | None = None  # on the terminal's own clock: when its zone or time source last changed
    clock_off_since: Wall | None = None
    clock_set_at: Instant | None = None


class Tracker:
    """The rules. `now` is always platform time in the office's zone."""

    def first_watermark(self, screen: Wall, now: Wall) -> Wall:
        return min(screen, now)

    def since_install(self, watermark: Wall, added: Wall, late_by: float) -> Wall:
        return min(watermark - math.ceil(late_by), added) if late_by > 0 else watermark

    def clamp(self, watermark: Wall, now: Wall) -> Wall:
        return min(watermark, now)

    def is_poisoned(self, position: Position, now: Wall) -> bool:
        return position.watermark is not None and position.watermark > now + CLOCK_SLACK

    def rewind(self, position: Position, to: Wall) -> Position:
        """The only way that a position moves back."""
        watermark = to if position.watermark is None else min(position.watermark, to)
        return replace(position, watermark=max(watermark, EARLIEST), rewound=True, count=None)

    def rewind_span(self, asked: int) -> int:
        return min(asked, LONGEST_REWIND)

    def reset(self, position: Position, issued: Wall, seconds: int | None) -> Position:
        return self.rewind(position, issued - self.rewind_span(seconds or DEFAULT_REWIND))

    def take_over(self, position: Position, handover: Wall, now: Wall) -> Position:
        return self.rewind(position, min(handover, now))

    def with_backfill(self, position: Position, start: Wall, end: Wall) -> Position:
        pending = position.backfill or (start, end)
        return replace(position, backfill=(min(start, pending[0]), max(end, pending[1])))

    def backfill_start(self, position: Position, day: Wall) -> Wall:
        return day

    def step_back(self, before: Wall, screen: Wall, elapsed: float) -> int:
        """How far the screen has fallen behind where it should be by now; 0 if it has not."""
        lost = round(elapsed) - (screen - before)
        return lost if lost > CLOCK_SLACK + elapsed / 1000 else 0

    def after_clock_set(self, position: Position, screen: Wall) -> Position:
        is_behind = position.watermark is not None and screen < position.watermark
        return self.after_step_back(position, screen) if is_behind else position

    def after_step_back(self, position: Position, earliest_new: Wall) -> Position:
        return replace(self.rewind(position, earliest_new), went_back=True)

    def window_start(self, watermark: Wall) -> Wall:
        return watermark

    def mark_of(self, position: Position) -> str | None:
        return position.mark

    def count_unchanged(self, position: Position, size: LogSize) -> bool:
        return size.records == position.count

    def count_is_trusted(self, size: LogSize, since_poll: float, since_read: float) -> bool:
        """A full log keeps its count, and a short one can be wiped and refilled (at a punch a second) unseen."""
        return not size.full and size.records > since_poll and since_read < RECHECK_EVERY

    def advanced(self, position: Position, newest: Wall | None, screen: Wall, now: Wall) -> Wall | None:
        """The watermark after a read whose latest believable stamp was `newest`."""
        if position.watermark is None:
            return None
        watermark = position.watermark
        if newest is not None:
            watermark = max(watermark, min(newest, screen) if position.went_back else newest)
        return self.clamp(watermark, now)
