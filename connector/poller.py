"""Reads one terminal, again and again."""

import math
import sqlite3
from dataclasses import replace

from ..timebase.clock import Alarm
from ..timebase.durations import spell_duration
from ..timebase.moments import DAY, HOUR, MINUTE, Instant, Wall, format_wall, midnight
from ..wire.errors import WireError
from ..wire.platform_api import Command, TerminalStatus
from .clock_keeper import ClockKeeper
from .config import TerminalConfig
from .context import Context, log
from .interpreter import stated_instant
from .judge import judge
from .position import CLOCK_SLACK, DEFAULT_REWIND, LONGEST_REWIND, Position, Sighting
from .readers.kinds import reader_type
from .readers.reader import START_OF_LOG, ClockReading, Entry, PasswordRefused, TerminalError
from .spool import ReadPunch

# Terminals lock after three to five failed logins, and each further try prolongs the lock.
_PAUSES_AFTER_REFUSAL: tuple[float, ...] = (MINUTE, HOUR, 6 * HOUR, DAY)


class Poller:
    def __init__(self, context: Context, terminal: TerminalConfig) -> None:
        self.context = context
        self.terminal = terminal
        reader = context.parts(reader_type(terminal.kind))
        self.reader = reader(terminal, context.network, context.config.timeout, context.parts)
        self.keeper = context.parts(ClockKeeper)(context, self.reader)
        self.position = context.spool.position(terminal.serial)
        self.alarm = Alarm(context.pc)
        self.commands: dict[int, Command] = {}
        self.done: set[int] = set()
        self.error: str | None = None
        self._presses: set[int] = set()  # the commands that the clock keeper is working on
        self._sighting = self.position.sighting
        self._sighted: float | None = None  # monotonic, like the next two
        self._read_whole = -math.inf
        self._paused_until = -math.inf
        self._refusals = 0
        self._checked_on_load = False
        self._has_unjudged = True

    def status(self) -> TerminalStatus:
        return TerminalStatus.model_construct(
            serial=self.terminal.serial,
            watermark=self.position.watermark,
            error=self.error,
            clock_error=self.keeper.error,
        )

    def order(self, command: Command) -> None:
        if command.id not in self.done and command.id not in self.commands:
            self.commands[command.id] = command
            self.alarm.ring()

    async def run(self, started: float) -> None:
        pc, interval = self.context.pc, self.context.config.poll
        while True:
            await self.poll()
            await self.alarm.sleep(interval - (pc.monotonic() - started + 1e-4) % interval + 1e-4)

    def may_read(self, now: Instant | None) -> bool:
        return True

    def _now(self) -> Instant | None:
        return self.context.time.now() if self.terminal.serial in self.context.added else None

    async def poll(self) -> None:
        context, error = self.context, None
        try:
            try:
                if context.pc.monotonic() < self._paused_until or not self.may_read(self._now()):
                    error = self.error
                else:
                    await self._visit()
            finally:
                self._judge()
        except PasswordRefused as refusal:
            pause = _PAUSES_AFTER_REFUSAL[min(self._refusals, len(_PAUSES_AFTER_REFUSAL) - 1)]
            pause = refusal.locked_for + 1 if refusal.locked_for else pause
            self._refusals += not refusal.locked_for
            self._paused_until = context.pc.monotonic() + pause - 1e-3
            error = f"{refusal}; the next try is in {spell_duration(pause)}"
        except (TerminalError, WireError, OSError, sqlite3.Error) as failure:
            error = str(failure) or type(failure).__name__
        if error != self.error:
            log.warning("%s: %s", self.terminal.name, error or "reading again")
        self.error = error

    async def _visit(self) -> None:
        reader, pc = self.reader, self.context.pc
        try:
            await reader.open()
            reading = await reader.read_clock()
            self._refusals = 0
            seen, now = pc.monotonic(), self._now()
            elapsed = self._since_sighting(seen, now)
            self._store(self._prepared(reading, now, elapsed))
            if self.commands and now is not None:
                self._obey(now)
            await self._read(reading, now, elapsed)
            self._sighting, self._sighted = Sighting(reading, now), seen
            if self.position.backfill:
                await self._backfill(reading)
            if now is not None:
                self._judge()
                await self._keep_clock(reading, now)
        finally:
            await reader.close()

    def _since_sighting(self, monotonic: float, now: Instant | None) -> float | None:
        if self._sighted is not None:
            return monotonic - self._sighted
        then = self._sighting.at if self._sighting else None
        return None if now is None or then is None else max(0, now - then)

    def _store(self, position: Position, punches: list[ReadPunch] | None = None) -> None:
        if punches or position is not self.position:
            self.context.spool.save(self.terminal.serial, punches or [], position)
            self.position = position
            self._has_unjudged |= bool(punches)

    def _prepared(self, reading: ClockReading, now: Instant | None, elapsed: float | None) -> Position:
        """The position after everything that can move it before a read."""
        context, tracker, position = self.context, self.context.tracker, self.position
        if self._sighting:
            position = self._follow_clock(position, self._sighting.reading, reading, elapsed)
        if now is None:
            return position
        if position.watermark is None:
            added = context.added[self.terminal.serial]
            start = tracker.first_watermark(reading.screen, context.zone.wall(now))
            position = tracker.rewind(position, tracker.since_install(start, context.zone.wall(added), now - added))
        elif not self._checked_on_load and tracker.is_poisoned(position, context.zone.wall(now)):
            position = self._repair(position, position.watermark, context.zone.wall(now))
        self._checked_on_load = position is self.position
        handover = self.terminal.handover
        if handover is not None and handover != position.handover:
            position = replace(tracker.take_over(position, handover, context.zone.wall(now)), handover=handover)
        return position

    def _follow_clock(
        self, position: Position, before: ClockReading, reading: ClockReading, elapsed: float | None
    ) -> Position:
        context = self.context
        if not context.interpreter.is_steady(before, reading, elapsed):
            position = replace(position, steady_since=stated_instant(reading))
        step = context.tracker.step_back(before.screen, reading.screen, elapsed or 0)
        if step and position.watermark is not None:
            context.report("clock-went-back", self.terminal, f"the clock went back by {spell_duration(step)}")
            earliest_new = reading.screen - math.ceil(elapsed or 0) - CLOCK_SLACK
            # A clock that is reset to 2000 must not bring in the whole log.
            position = context.tracker.after_step_back(position, max(earliest_new, position.watermark - DEFAULT_REWIND))
        return position

    def _repair(self, position: Position, poisoned: Wall, now: Wall) -> Position:
        context = self.context
        since = min(now - LONGEST_REWIND, context.spool.newest_sent(self.terminal.serial, now) or now)
        text = f"the watermark stood at {format_wall(poisoned)}, in the future; reading again from {format_wall(since)}"
        context.report("watermark-repaired", self.terminal, text)
        return context.tracker.with_backfill(context.tracker.rewind(position, now), since, now)

    def _obey(self, now: Instant) -> None:
        context, tracker = self.context, self.context.tracker
        for command in list(self.commands.values()):
            if command.action == "set_clock":
                self.keeper.asked = True
                self._presses.add(command.id)
                continue
            issued = command.issued or context.zone.wall(now)
            if command.action == "rewind":
                position = tracker.reset(self.position, issued, command.seconds)
                since = position.watermark
            else:
                since = issued - (command.seconds or LONGEST_REWIND)
                position = tracker.with_backfill(self.position, since, issued)
            log.info("%s: %s from %s", self.terminal.name, command.action, since and format_wall(since))
            if since is not None:
                context.spool.send_again(self.terminal.serial, since)
                context.uplink_alarm.ring()
            self._store(position)
            self.done.add(self.commands.pop(command.id).id)

    async def _read(self, reading: ClockReading, now: Instant | None, elapsed: float | None) -> None:
        context, tracker, reader, position = self.context, self.context.tracker, self.reader, self.position
        started = context.pc.monotonic()
        size = await reader.log_size()
        if (
            size is not None
            and tracker.count_unchanged(position, size)
            and tracker.count_is_trusted(size, math.inf if elapsed is None else elapsed, started - self._read_whole)
        ):
            return

        mark, watermark = tracker.mark_of(position), position.watermark
        is_blind = mark is None and watermark is None  # a first read before the platform's time is known
        entries: list[Entry] = []
        if mark is None and not is_blind:
            new_mark = await reader.end_mark()
        else:
            entries, new_mark = await reader.after(mark or START_OF_LOG)
            if entries and reader.stamps_instants and self._sighting:
                span = math.inf if elapsed is None else elapsed
                entries = [context.interpreter.under_old_zone(e, self._sighting, reading, span) for e in entries]
        if watermark is not None and (mark is None or position.rewound):
            offset = context.interpreter.window_offset(reading, context.time.guess())
            entries += await reader.between(tracker.window_start(watermark), None, offset)

        count = None if size is None else size.records
        is_steady = self._sighting is not None and self._sighting.reading.has_settings_of(reading)
        if entries or not is_steady or (new_mark, count, False) != (position.mark, position.count, position.rewound):
            if entries:
                log.info("%s: read %d punches", self.terminal.name, len(entries))
            position = replace(position, mark=new_mark, count=count, rewound=False, sighting=Sighting(reading, now))
            self._store(
                replace(position, watermark=self._advanced(entries, reading)), self._punches(entries, reading, is_blind)
            )
        self._read_whole = started

    def _advanced(self, entries: list[Entry], reading: ClockReading) -> Wall | None:
        context, now = self.context, self._now()
        if now is None:
            return self.position.watermark
        newest_first = sorted((entry.screen for entry in entries if entry.screen is not None), reverse=True)
        newest = next((stamp for stamp in newest_first if not context.interpreter.is_future(stamp, now)), None)
        return context.tracker.advanced(self.position, newest, reading.screen, context.zone.wall(now))

    def _punches(self, entries: list[Entry], reading: ClockReading, maybe_history: bool = False) -> list[ReadPunch]:
        interpreter, steady_since = self.context.interpreter, self.position.steady_since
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
        context = self.context
        offset = context.interpreter.window_offset(reading, context.time.guess())
        while self.position.backfill:
            day, end = self.position.backfill
            next_day = midnight(day) + DAY
            entries = await self.reader.between(
                context.tracker.backfill_start(self.position, day), next_day - 1, offset
            )
            rest = (next_day, end) if next_day <= end else None
            if entries or rest is None:
                self._store(replace(self.position, backfill=rest), self._punches(entries, reading))
            else:
                self.position = replace(self.position, backfill=rest)

    def _judge(self) -> None:
        now = self._now() if self._has_unjudged else None
        if now is None:
            return
        sighting = self._sighting
        then = sighting.at if sighting else None
        if self._sighted is not None:
            then = now - (self.context.pc.monotonic() - self._sighted)
        convert = bool(sighting and then is not None and self.context.interpreter.in_wrong_zone(sighting.reading, then))
        judge(self.context, self.terminal, now, convert=convert)
        self._has_unjudged = False

    async def _keep_clock(self, reading: ClockReading, now: Instant) -> None:
        position = await self.keeper.keep(self.position, reading, now)
        if position.sighting is not self.position.sighting:
            self._sighting, self._sighted = position.sighting, self.context.pc.monotonic()
        self._store(position)
        while self._presses and not self.keeper.asked:
            self.done.add(self.commands.pop(self._presses.pop()).id)
