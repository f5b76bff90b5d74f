"""Programs that poll when they are told to: started for each poll, or driven by JSON lines."""

import asyncio
import math
from abc import abstractmethod
from pathlib import Path

from pydantic import ValidationError

from ...timebase.clock import Timer
from .messages import Done, Poll
from .process import Process
from .program import GaveUp, Program

_HANGS_BORNE = 3
_FRUITLESS_POLLS = 3


class PolledProgram(Program):
    """Polls fall on a fixed grid from the start of the scenario, as a cron job's do."""

    _next: Timer | None = None
    _last_slot = -1
    _has_begun = False

    @abstractmethod
    async def poll(self) -> bool:
        """False if it did not finish in time."""

    async def start(self) -> None:
        self._book()

    async def stop(self) -> None:
        if self._next:
            self._next.cancel()
        self._next = None
        await super().stop()

    def _book(self) -> None:
        world, interval = self.stage.world, self.stage.history.poll
        # In real time a scenario is already a moment old when it starts.
        slot = max(self._last_slot + 1, math.ceil(round(world.monotonic() / interval, 6))) if self._has_begun else 0
        self._has_begun = True
        delay = max(0, slot * interval - world.monotonic())
        self._next = world.call_later(delay, lambda: world.hold(self._take_turn(slot)))

    async def _take_turn(self, slot: int) -> None:
        booking, self._last_slot = self._next, slot
        if not self.stage.world.speed:
            self.stage.history.still_polls.append(self.stage.world.now())
        try:
            if not await self.poll():
                await self._hung()
        except GaveUp as reason:
            self.abort(reason)
        else:
            if self._next is booking:
                self._book()

    def note_failure(self, detail: str) -> None:
        if self.note_mishap("Polls that failed", detail) >= _FRUITLESS_POLLS and not self.calls:
            self.give_up(f"the target never reached a terminal, and its polls fail: {detail}")

    async def _hung(self) -> None:
        process, self.process = self.process, None
        if process:
            await process.end()
        stage = self.stage
        is_provoked = any(stage.link(name).is_down for name in ("platform", *stage.stations)) or any(
            cue.action == "fault" and cue.at <= stage.world.monotonic() for cue in stage.script.cues
        )
        if not is_provoked or self.note_mishap("Polls that hung on a fault", "it was killed") > _HANGS_BORNE:
            hint = '; a stepped program ends each poll with {"type": "done"}' * (self.file.mode == "stepped")
            raise GaveUp(f"the target hung: its poll at {self.moment} did not end {self.in_time}{hint}")


class OnceProgram(PolledProgram):
    async def poll(self) -> bool:
        process = await self.launch({"PUNCHBENCH_NOW": self.pc_time()} | self.clock_variables())
        if not await process.ends_within(self.file.timeout):
            return False
        if process.ended.result() and self.process is process:
            self.note_failure(f"it {process.how_it_ended}")
        return True


class SteppedProgram(PolledProgram):
    _done: asyncio.Future[int] | None = None

    @property
    def _clock_file(self) -> Path:
        return self.workplace.root / "clock"

    async def _running(self) -> Process:
        if self.process and self.process.ended.done():
            self.ended_by_itself(self.process)
        elif self.process:
            if self.faketime:
                self.faketime.move(self.stage.pc.now(), self._clock_file)
            return self.process
        variables = self.faketime.variables(self.stage.pc.now(), self._clock_file) if self.faketime else {}
        return await self.launch(variables, stdin=True)

    async def poll(self) -> bool:
        process = await self._running()
        self._done = done = asyncio.get_running_loop().create_future()
        message = Poll(type="poll", format=1, now=self.pc_time(), elapsed=self.stage.world.monotonic())
        process.write_line(message.model_dump_json())
        await asyncio.wait([done, process.ended], timeout=self.file.timeout, return_when=asyncio.FIRST_COMPLETED)
        if process.ended.done() and not done.done():
            self.process = None
            self.ended_by_itself(process)
        return done.done() or process.ended.done()

    def read_line(self, line: bytes) -> None:
        try:
            done = Done.model_validate_json(line) if b'"done"' in line else None
        except ValidationError:
            done = None
        if done is None:
            super().read_line(line)
        elif self._done is None or self._done.done():
            self.give_up(f"at {self.moment} the target said `done` twice for one poll")
        else:
            self._done.set_result(0)
            if done.error:
                self.note_failure(f"it said: {done.error[:300]}")
