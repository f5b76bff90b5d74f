"""Plays one scenario against an outside program, on real sockets."""

import asyncio
from pathlib import Path
from typing import Any, NamedTuple

from ...network.interface import Address
from ...scenarios.fields import Ability
from ...scenarios.script import Script
from ...scenarios.units import Unit
from ...stage.history import History
from ...stage.performance import Progress, perform
from ...stage.stage import Stage, on_loopback
from ...stage.worlds import SocketWorld
from ...timebase.durations import spell_duration
from .faketime import Faketime
from .places import WatchedNetwork, own_address
from .polled import OnceProgram, SteppedProgram
from .program import GaveUp, Program
from .resident import ResidentProgram
from .target_file import TargetFile
from .workplace import Workplace

LAG_LIMIT = 30  # scenario seconds: the tolerance of a clock, and half of the usual poll
_PULSE = 0.1  # real seconds
_PROGRAMS: dict[str, type[Program]] = {"once": OnceProgram, "stepped": SteppedProgram, "daemon": ResidentProgram}


class Pace(NamedTuple):
    speed: float  # 0 if time stands still during a poll
    poll: float
    is_present: bool = False  # the scenario follows the host's clock


class Session:
    def __init__(self, script: Script, file: TargetFile, pace: Pace, abilities: list[Ability]) -> None:
        self._file = file
        self._pace = pace
        self._network = WatchedNetwork()
        self._world = SocketWorld(script.start, self._network)
        self._stage = Stage(script, self._world)
        self._stage.abilities = abilities
        self._stage.history.poll = pace.poll

    async def play(self, source: Path, root: Path, faketime: Faketime | None, progress: Progress | None) -> History:
        """Raises ClockEscaped."""
        stage, program = self._stage, None
        try:
            await self._open()
            program = _PROGRAMS[self._file.mode](stage, self._file, Workplace(self._file, source, root), faketime)
            stage.connector, self._network.called = program, program.called
            await program.prepare()
            await self._supervise(program, progress)
        except GaveUp as reason:
            history = stage.history
            history.troubles.append(str(reason))
            history.end, history.frames = self._world.now(), list(stage.wire_log.frames())
            history.punches = []  # no fate is known, and they must not read as lost
        finally:
            self._world.set_speed(0)
            await stage.close()
            if program:
                await program.close()
        if program:
            program.write_up()
        return stage.history

    def _place(self, unit: Unit) -> Address:
        port = self._file.ports.get(unit.kind)
        return own_address(port) if port else on_loopback(unit)

    async def _open(self) -> None:
        try:
            await self._stage.open_terminals(self._place)
        except OSError as error:
            raise GaveUp(f"a terminal cannot listen: {error.strerror}") from None
        await self._stage.platform.start()

    async def _supervise(self, program: Program, progress: Progress | None) -> None:
        loop, world = asyncio.get_running_loop(), self._world
        loop.set_exception_handler(lambda _, context: _surface(program, context.get("exception")))
        world.set_speed(self._pace.speed)
        if self._pace.is_present:
            world.follow_host()
        playing = asyncio.ensure_future(perform(self._stage))
        endings: list[asyncio.Future[Any]] = [playing, program.stopped_by]
        try:
            while not any(each.done() for each in endings):
                due = loop.time() + _PULSE
                await asyncio.wait(endings, timeout=_PULSE, return_when=asyncio.FIRST_COMPLETED)
                if not playing.done():
                    self._check_lag(program, max(world.worst_lag, (loop.time() - due) * world.speed))
                if progress:
                    progress(min(1, world.monotonic() / self._stage.script.scenario.duration))
        finally:
            playing.cancel()
            await asyncio.wait([playing])
        if program.stopped_by.done():
            raise program.stopped_by.result()
        playing.result()

    def _check_lag(self, program: Program, lag: float) -> None:
        if lag > LAG_LIMIT:
            program.give_up(
                f"the harness fell {spell_duration(lag)} of scenario time behind at {self._pace.speed:g}x;"
                " lower the target's `speed`, or run fewer jobs"
            )


def _surface(program: Program, error: object) -> None:
    """A peer's broken connection is routine. Any other error in the background must end the run."""
    if isinstance(error, Exception) and not isinstance(error, OSError):
        program.abort(error)
