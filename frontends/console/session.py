"""Plays a served script, and the steps that someone adds meanwhile, and keeps what was really played."""

import asyncio
import math
from collections.abc import Iterator, Sequence
from functools import partial

from ...scenarios.model import DURATION_LIMIT
from ...scenarios.script import Cue
from ...scenarios.steps import Happening, Punch
from ...stage.faults.armed import arm_fault
from ...stage.player import PLAYS, play
from ...stage.stage import Stage
from ...timebase.durations import spell_duration
from .clock_notes import ClockNotes
from .punctual_world import PunctualWorld

_LASTING = ("outage", "power_cut", "wrong_password")
_FINEST = 0.001  # that a scenario file can state


class Session:
    def __init__(self, stage: Stage, world: PunctualWorld, errors: list[str]) -> None:
        self.stage = stage
        self.world = world
        self.played: list[Cue] = []
        self.errors = errors  # of our own, in the background
        self._turned_away = 0
        self._clock_notes = ClockNotes(stage)
        self._turn = asyncio.Lock()
        self._queue(iter(stage.script.cues))

    def _queue(self, cues: Iterator[Cue]) -> None:
        """One at a time, so that a script of any length holds one timer."""

        async def play_next(cue: Cue) -> None:
            self._queue(cues)
            await self._play(cue)

        if cue := next(cues, None):
            self.world.cue_step(cue.at, partial(play_next, cue))

    async def _play(self, cue: Cue) -> None:
        if cue.action == "punch":
            self._punch(cue)
        elif cue.action == "fault" and cue.value.do == "punch":
            arm_fault(self.stage, cue.value, self._punch_on_the_wire)
        elif cue.action != "expect":
            self.played += self._clock_notes.before(cue)
            await play(self.stage, cue)
            self._clock_notes.after(cue)
            if not (cue.action == "command" and cue.value.set_clock):  # its effect is noted like any other set
                self.played.append(cue)

    def _punch(self, cue: Cue) -> None:
        self.played += self._clock_notes.before(cue)
        made = len(self.stage.history.punches)
        PLAYS["punch"](self.stage, cue.value)
        if len(self.stage.history.punches) > made:
            self.played.append(cue)
        else:
            self._turned_away += 1

    def _punch_on_the_wire(self, stage: Stage, punch: Punch) -> None:
        """Another connector would draw it at another time, so it is kept as a plain punch."""
        self._punch(Cue(math.floor(self.world.elapsed() / _FINEST) * _FINEST, "punch", punch))

    def _this_second(self, gap: float = 0) -> float:
        at = max(math.floor(self.world.elapsed()), self.played[-1].at + gap if self.played else 0)
        self._check_within_limit(at)
        return at

    @staticmethod
    def _check_within_limit(at: float) -> None:
        if at > DURATION_LIMIT:
            raise ValueError(f"that is past the limit of {spell_duration(DURATION_LIMIT)} after the start")

    async def do(self, happening: Happening) -> tuple[Sequence[Cue], int]:
        """Plays a step now. Returns its cues, and how many punches a terminal that is off or disabled turned away."""
        if happening.expect:
            raise ValueError("`expect` judges a connector, and `serve` starts none; add it to the saved scenario")
        async with self._turn:
            at = self._this_second()
            cues = sorted(self.stage.script.cues_for(at, happening), key=lambda cue: cue.at)
            self._check_within_limit(cues[-1].at)
            before = self._turned_away
            self._queue(iter(cues))
            await self.world.catch_up()
            return cues, self._turned_away - before

    async def mend(self) -> None:
        """Ends every fault that is in force, and shortens its step to match."""

        def lift(at: float) -> None:
            self.stage.lift_faults()
            for index, cue in enumerate(self.played):
                if cue.action in _LASTING and cue.at + cue.value.length > at:
                    shortened = cue.value.model_copy(update={"length": round(at - cue.at, 3)})
                    self.played[index] = cue._replace(value=shortened)

        async with self._turn:
            at = self._this_second(_FINEST)
            await self._reach(at)
            self.world.cue_step(at, partial(lift, at))
            await self.world.catch_up()

    async def _reach(self, at: float) -> None:
        if at > self.world.monotonic():
            await self.world.step_to(at)
        await self.world.catch_up()

    async def move_forward(self, seconds: float) -> None:
        async with self._turn:
            at = self.world.monotonic() + seconds
            self._check_within_limit(at)
            await self._reach(at)

    async def set_speed(self, speed: float) -> None:
        async with self._turn:
            await self.world.catch_up()
            self.world.set_speed(speed)
