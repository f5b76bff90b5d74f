"""A program that is left running while time runs: `mode: daemon`."""

import asyncio
import re

from ...stage.history import Span
from .places import is_listening
from .process import Process
from .program import GaveUp, Program

_LOOK_EVERY = 0.01  # real seconds


class ResidentProgram(Program):
    takes_time = True
    _said_ready = False
    _has_run = False

    async def start(self) -> None:
        world = self.stage.world
        starting = Span("connector", world.now(), None, "starting")
        if self._has_run:
            self.stage.history.spans.append(starting)
        await self._bring_up()
        starting.end, self._has_run = world.now(), True

    async def _bring_up(self) -> None:
        self._said_ready, calls = False, self.calls
        process = await self.launch(self.clock_variables())
        # It may sleep through one interval before its first poll.
        deadline = (
            asyncio.get_running_loop().time() + self.file.timeout + self.stage.history.poll / self.stage.world.speed
        )
        while missing := await self._not_ready(calls):
            if await process.ends_within(_LOOK_EVERY):
                self.give_up(f"the target would not start: it {process.how_it_ended}")
            elif asyncio.get_running_loop().time() > deadline:
                self.give_up(f"the target {missing} {self.in_time}")
            if self.stopped_by.done() or self.process is not process:
                return
        if self._is_dialled:
            self.called()
        self.stage.point_pushers(self.listen)
        process.ended.add_done_callback(lambda _: self._ended(process))

    @property
    def _is_dialled(self) -> bool:
        return any(unit.pushes for unit in self.stage.script.units.values())

    async def _not_ready(self, calls_before: int) -> str | None:
        units = self.stage.script.units.values()
        if self.file.ready and not self._said_ready:
            return f"did not print {self.file.ready!r}"
        for kind, address in self.listen.items():
            if any(unit.pushes and unit.kind == kind for unit in units) and not await is_listening(address):
                return f"did not listen on {address}"
        if not self.file.ready and not self._is_dialled and self.calls == calls_before:
            return "never reached a terminal"
        return None

    def _ended(self, process: Process) -> None:
        if self.process is not process:
            return
        try:
            self.ended_by_itself(process)
        except GaveUp as reason:
            self.abort(reason)
        else:
            self.stage.world.hold(self._revive(process))

    async def _revive(self, dead: Process) -> None:
        """Its own crash is no excuse for it, so the time that it is down is not recorded."""
        await self.stage.world.sleep(min(self.stage.history.poll, 10))
        if self.process is dead:
            await self._bring_up()

    def read_line(self, line: bytes) -> None:
        if not self._says_ready(line):
            super().read_line(line)

    def read_stderr(self, line: bytes) -> None:
        self._says_ready(line)

    def _says_ready(self, line: bytes) -> bool:
        found = self.file.ready and not self._said_ready and re.search(self.file.ready, line.decode(errors="replace"))
        if not found:
            return False
        self._said_ready, port = True, found.groupdict().get("port") or ""
        if port.isdecimal() and int(port) < 65536:
            self.listen = {kind: address._replace(port=int(port)) for kind, address in self.listen.items()}
        return True
