"""Visits one terminal, again and again."""

import math
import sqlite3

from ..timebase.clock import Alarm
from ..timebase.durations import spell_duration
from ..timebase.moments import DAY, HOUR, MINUTE, Instant
from ..wire.errors import WireError
from ..wire.platform_api import Command, TerminalStatus
from .clock_keeper import ClockKeeper
from .config import TerminalConfig
from .context import Context, log
from .cursor import Cursor, Look
from .readers.kinds import reader_type
from .readers.reader import PasswordRefused, TerminalError

# Terminals lock after three to five failed logins, and each further try prolongs the lock.
_PAUSES_AFTER_REFUSAL: tuple[float, ...] = (MINUTE, HOUR, 6 * HOUR, DAY)
_ROUNDING = 1e-3  # timers may fire this much early, which must not count as the poll before


class Poller:
    def __init__(self, context: Context, terminal: TerminalConfig) -> None:
        self._context = context
        self._terminal = terminal
        reader = context.parts(reader_type(terminal.kind))
        self.reader = reader(terminal, context.network, context.config.timeout, context.parts)
        self.cursor = Cursor(context, self.reader)
        self.done: set[int] = set()  # commands that the platform has yet to be told are carried out
        self._keeper = context.parts(ClockKeeper)(context, self.reader)
        self._alarm = Alarm(context.pc)
        self._commands: dict[int, Command] = {}
        self._error: str | None = None
        self._paused_until = -math.inf
        self._refusals = 0

    def status(self) -> TerminalStatus:
        watermark, clock_error = self.cursor.position.watermark, self._keeper.error
        return TerminalStatus.model_construct(
            serial=self._terminal.serial, watermark=watermark, error=self._error, clock_error=clock_error
        )

    def order(self, command: Command) -> None:
        if command.id not in self.done and command.id not in self._commands:
            self._commands[command.id] = command
            self._alarm.ring()

    async def run(self, started: float) -> None:
        pc, interval = self._context.pc, self._context.config.poll
        while True:
            await self._poll()
            await self._alarm.sleep(interval + _ROUNDING - (pc.monotonic() - started + _ROUNDING) % interval)

    def may_read(self, now: Instant | None) -> bool:
        return True

    async def _poll(self) -> None:
        error = self._error
        try:
            try:
                if self._context.pc.monotonic() >= self._paused_until and self.may_read(self.cursor.now()):
                    await self._visit()
                    error = None
            finally:
                self.cursor.judge()
        except PasswordRefused as refusal:
            error = f"{refusal}; the next try is in {spell_duration(self._pause_after(refusal))}"
        except (TerminalError, WireError, OSError, sqlite3.Error) as failure:
            error = str(failure) or type(failure).__name__
        if error != self._error:
            log.warning("%s: %s", self._terminal.name, error or "reading again")
        self._error = error

    def _pause_after(self, refusal: PasswordRefused) -> float:
        if refusal.locked_for:
            pause = refusal.locked_for + 1
        else:
            pause = _PAUSES_AFTER_REFUSAL[min(self._refusals, len(_PAUSES_AFTER_REFUSAL) - 1)]
            self._refusals += 1
        self._paused_until = self._context.pc.monotonic() + pause - _ROUNDING
        return pause

    async def _visit(self) -> None:
        reader, cursor = self.reader, self.cursor
        try:
            await reader.open()
            look = cursor.look(await reader.read_clock())
            self._refusals = 0
            cursor.prepare(look)
            if look.now is not None:
                self._go_back(look.now)
            await cursor.read(look)
            if look.now is not None:
                cursor.judge()  # before a set changes what the clock's reading means
                await self._keep_clock(look, look.now)
        finally:
            await reader.close()

    def _go_back(self, now: Instant) -> None:
        for command in [command for command in self._commands.values() if command.action != "set_clock"]:
            self.cursor.go_back(command, now)
            self.done.add(self._commands.pop(command.id).id)

    async def _keep_clock(self, look: Look, now: Instant) -> None:
        presses = [command.id for command in self._commands.values() if command.action == "set_clock"]
        self._keeper.asked = bool(presses)
        self.cursor.store(await self._keeper.keep(self.cursor.position, look.reading, now))
        for press in presses if not self._keeper.asked else ():
            self.done.add(self._commands.pop(press).id)
