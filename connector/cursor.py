"""One terminal's position as it moves: what happens to it before a read, in a read, and on a command."""

import math
from dataclasses import replace
from typing import NamedTuple

from ..timebase.durations import spell_duration
from ..timebase.moments import DAY, Instant, Wall, format_wall, midnight
from ..wire.platform_api import Command
from .context import Context, log
from .interpreter import stated_instant, synced_since
from .judge import judge
from .position import CLOCK_SLACK, DEFAULT_REWIND, LONGEST_REWIND, Position, Sighting
from .readers.reader import START_OF_LOG, ClockReading, Entry, Reader
from .spool import ReadPunch


class Look(NamedTuple):
    """The terminal's clock at the start of a poll."""

    reading: ClockReading
    now: Instant | None  # platform time, if it is known
    monotonic: float
    elapsed: float | None  # since the last look, if that can be told


class Cursor:
    def __init__(self, context: Context, reader: Reader) -> None:
        self._context = context
        self._reader = reader
        self._terminal = reader.terminal
        self.position = context.spool.position(reader.terminal.serial)
        self._sighting = self.position.sighting
        self._sighted: float | None = None  # monotonic, like the next
        self._read_whole = -math.inf
        self._checked_on_load = False
        self._has_unjudged = True

    def now(self) -> Instant | None:
        """Platform time, once it is known along with when this terminal was added."""
        return self._context.time.now() if self._terminal.serial in self._context.added else None

    def look(self, reading: ClockReading) -> Look:
        now, monotonic = self.now(), self._context.pc.monotonic()
        if self._sighted is not None:
            return Look(reading, now, monotonic, monotonic - self._sighted)
        then = self._sighting.at if self._sighting else None
        return Look(reading, now, monotonic, None if now is None or then is None else max(0, now - then))

    def store(self, position: Position, punches: list[ReadPunch] | None = None) -> None:
        if punches or position is not self.position:
            self._context.spool.save(self._terminal.serial, punches or [], position)
            if position.sighting is not self.position.sighting:
                self._sighting, self._sighted = position.sighting, self._context.pc.monotonic()
            self.position = position
            self._has_unjudged |= bool(punches)

    def prepare(self, look: Look) -> None:
        """Applies everything that can move the position before a read."""
        position = self._follow_clock(self.position, self._sighting.reading, look) if self._sighting else self.position
        self.store(position if look.now is None else self._follow_platform(position, look.reading, look.now))
        self._checked_on_load |= look.now is not None

    def _follow_clock(self, position: Position, before: ClockReading, look: Look) -> Position:
        context, reading, elapsed = self._context, look.reading, look.elapsed or 0
        if not context.interpreter.is_steady(before, reading, look.elapsed):
            position = replace(position, steady_since=stated_instant(reading))
        step = context.tracker.step_back(before.screen, reading.screen, elapsed)
        if step and position.watermark is not None:
            context.report("clock-went-back", self._terminal, f"the clock went back by {spell_duration(step)}")
            earliest_new = reading.screen - math.ceil(elapsed) - CLOCK_SLACK
            # A clock that is reset to 2000 must not bring in the whole log.
            position = context.tracker.after_step_back(position, max(earliest_new, position.watermark - DEFAULT_REWIND))
        return position

    def _follow_platform(self, position: Position, reading: ClockReading, now: Instant) -> Position:
        context, tracker, handover = self._context, self._context.tracker, self._terminal.handover
        if position.watermark is None:
            added = context.added[self._terminal.serial]
            start = tracker.first_watermark(reading.screen, context.zone.wall(now))
            position = tracker.rewind(position, tracker.since_install(start, context.zone.wall(added), now - added))
        elif not self._checked_on_load and tracker.is_poisoned(position, context.zone.wall(now)):
            position = self._repair(position, position.watermark, context.zone.wall(now))
        if handover is not None and handover != position.handover:
            position = replace(tracker.take_over(position, handover, context.zone.wall(now)), handover=handover)
        return position

    def _repair(self, position: Position, poisoned: Wall, now: Wall) -> Position:
        context = self._context
        since = min(now - LONGEST_REWIND, context.spool.newest_sent(self._terminal.serial, now) or now)
        text = f"the watermark stood at {format_wall(poisoned)}, in the future; reading again from {format_wall(since)}"
        context.report("watermark-repaired", self._terminal, text)
        return context.tracker.with_backfill(context.tracker.rewind(position, now), since, now)

    def go_back(self, command: Command, now: Instant) -> None:
        """A rewind or a backfill. What it reaches is sent again, in case the platform has lost it."""
        context, tracker = self._context, self._context.tracker
        issued = command.issued or context.zone.wall(now)
        if command.action == "rewind":
            position = tracker.reset(self.position, issued, command.seconds)
            since = position.watermark or issued
        else:
            since = issued - (command.seconds or LONGEST_REWIND)
            position = tracker.with_backfill(self.position, since, issued)
        log.info("%s: %s from %s", self._terminal.name, command.action, format_wall(since))
        context.spool.send_again(self._terminal.serial, since)
        context.uplink_alarm.ring()
        self.store(position)

    async def read(self, look: Look) -> None:
        tracker, position = self._context.tracker, self.position
        size = await self._reader.log_size()
        since_poll = math.inf if look.elapsed is None else look.elapsed
        if not (
            size is not None
            and tracker.count_unchanged(position, size)
            and tracker.count_is_trusted(size, since_poll, look.monotonic - self._read_whole)
        ):
            await self._fetch(look, None if size is None else size.records)
            self._read_whole = look.monotonic
        self._sighting, self._sighted = Sighting(look.reading, look.now), look.monotonic
        if self.position.backfill:
            await self._backfill(look.reading)

    async def _fetch(self, look: Look, count: int | None) -> None:
        context, tracker, position, reading = self._context, self._context.tracker, self.position, look.reading
        mark, watermark = tracker.mark_of(position), position.watermark
        is_blind = mark is None and watermark is None  # a first read before the platform's time is known
        entries: list[Entry] = []
        if mark is None and not is_blind:
            new_mark = await self._reader.end_mark()
        else:
            entries, new_mark = await self._reader.after(mark or START_OF_LOG)
            if entries and self._reader.stamps_instants and self._sighting:
                span = math.inf if look.elapsed is None else look.elapsed
                entries = [context.interpreter.under_old_zone(each, self._sighting, reading, span) for each in entries]
        if watermark is not None and (mark is None or position.rewound):
            entries += await self._between(tracker.window_start(watermark), None, reading)

        is_steady = self._sighting is not None and self._sighting.reading.has_settings_of(reading)
        if entries or position.rewound or not is_steady or (new_mark, count) != (position.mark, position.count):
            if entries:
                log.info("%s: read %d punches", self._terminal.name, len(entries))
            position = replace(position, mark=new_mark, count=count, rewound=False)
            position = replace(
                position, watermark=self._advanced(entries, reading), sighting=Sighting(reading, look.now)
            )
            self.store(position, self._punches(entries, reading, is_blind))

    async def _between(self, start: Wall, end: Wall | None, reading: ClockReading) -> list[Entry]:
        offset = self._context.interpreter.window_offset(reading, self._context.time.guess())
        return await self._reader.between(start, end, offset)

    def _advanced(self, entries: list[Entry], reading: ClockReading) -> Wall | None:
        context, now = self._context, self.now()
        if now is None:
            return self.position.watermark
        newest_first = sorted((entry.screen for entry in entries if entry.screen is not None), reverse=True)
        newest = next((stamp for stamp in newest_first if not context.interpreter.is_future(stamp, now)), None)
        return context.tracker.advanced(self.position, newest, reading.screen, context.zone.wall(now))

    def _punches(self, entries: list[Entry], reading: ClockReading, maybe_history: bool = False) -> list[ReadPunch]:
        interpreter, steady_since = self._context.interpreter, self.position.steady_since
        return [
            ReadPunch(
                entry.user,
                entry.key,
                None if entry.screen is None else interpreter.wall(entry.screen, entry.offset),
                entry.direction,
                interpreter.instant_if_synced(entry, reading, steady_since),
                maybe_history,
            )
            for entry in entries
        ]

    async def _backfill(self, reading: ClockReading) -> None:
        while self.position.backfill:
            day, end = self.position.backfill
            next_day = midnight(day) + DAY
            start = self._context.tracker.backfill_start(self.position, day)
            entries = await self._between(start, next_day - 1, reading)
            position = replace(self.position, backfill=(next_day, end) if next_day <= end else None)
            if entries or position.backfill is None:
                self.store(position, self._punches(entries, reading))
            self.position = position  # an empty day is not worth a commit

    def judge(self) -> None:
        """Judges what has been read, if the platform's time is known."""
        now = self.now() if self._has_unjudged else None
        if now is None:
            return
        context, sighting = self._context, self._sighting
        then = sighting.at if sighting else None
        if self._sighted is not None:
            then = now - (context.pc.monotonic() - self._sighted)
        converts = sighting and then is not None and context.interpreter.in_wrong_zone(sighting.reading, then)
        judge(context, self._terminal, now, synced_since(now, self.position.steady_since) if converts else None)
        self._has_unjudged = False
