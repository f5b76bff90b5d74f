"""A scenario's terminals on real ports, for a test to drive. They run in a background thread."""

import asyncio
import threading
from collections import deque
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from types import SimpleNamespace
from typing import Any, NamedTuple, Self, TypeVar

from ...network.sockets import run_on_sockets
from ...scenarios.loader import scripts_from, select
from ...scenarios.script import Cue, Script
from ...scenarios.steps import Happening
from ...scenarios.yaml_file import YamlFile, dump
from ...stage.player import play
from ...stage.stage import Stage
from ...stage.worlds import SocketWorld
from ...timebase.durations import parse_duration
from ...timebase.moments import to_datetime
from ...wire.punches import Direction, Kind
from .pc_time import frozen_at

Result = TypeVar("Result")


class Punch(NamedTuple):
    terminal: str
    user: str
    screen: datetime
    made: datetime  # the office's true wall time
    direction: Direction


def _as_file(name: str, data: dict[str, Any]) -> YamlFile:
    """Through YAML, so that a test's arguments mean exactly what they would in a file."""
    return YamlFile(name, dump({key: value for key, value in data.items() if value is not None}).encode())


def lone_terminal(
    kind: Kind = "zkteco",
    *,
    zone: str = "Asia/Kathmandu",
    start: str | datetime = "2026-10-29 11:00",
    pc: dict[str, Any] | None = None,
    **terminal: Any,
) -> Script:
    gate = {"kind": kind} | {key: value for key, value in terminal.items() if value is not None}
    scenario = {"zone": zone, "start": start, "duration": "1d", "pc": pc, "terminals": {"gate": gate}}
    return scripts_from(_as_file("punchbench_terminal", scenario), "terminal")[0]


def one_script(name: str) -> Script:
    first, *others = scripts = select([name])
    if others:
        raise ValueError(f"{name} is several scenarios: {', '.join(script.name for script in scripts)}")
    return first


class Bench:
    """Scenario time stands still until `advance` or `do` moves it."""

    site: dict[str, Any]
    """The site file, as `punchbench serve` writes it."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._pending = deque(script.cues)
        self._freeze: ExitStack | None = None

    def __enter__(self) -> Self:
        opened: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: run_on_sockets(self._serve(opened)), daemon=True)
        self._thread.start()
        opened.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    async def _serve(self, opened: Future[None]) -> None:
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        try:
            self._world = SocketWorld(self._script.start)
            self._stage = stage = Stage(self._script, self._world)
            try:
                await stage.open_terminals()
                await stage.platform.start()
                await self._advance(0)
                stage.point_pushers({})
                self.site = stage.site()
                opened.set_result(None)
                await self._closing.wait()
            finally:
                await stage.close()
        except Exception as error:
            if opened.done():
                raise
            opened.set_exception(error)

    def _call(self, work: Coroutine[Any, Any, Result]) -> Result:
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        finally:
            self._follow_pc()

    async def _advance(self, elapsed: float) -> None:
        while self._pending and self._pending[0].at <= elapsed:
            cue = self._pending.popleft()
            await self._world.step_to(cue.at)
            await play(self._stage, cue)
        await self._world.step_to(elapsed)

    async def _do(self, cues: list[Cue]) -> None:
        self._pending = deque(sorted([*self._pending, *cues], key=lambda cue: cue.at))
        await self._advance(max(cue.at for cue in cues))

    def advance(self, by: str | timedelta) -> None:
        """Moves time on, and plays the scenario's steps that fall due."""
        seconds = by.total_seconds() if isinstance(by, timedelta) else parse_duration(by)
        if seconds < 0:
            raise ValueError("true time cannot go back; move a clock with a `set_clock` or `set_pc` step")
        self._call(self._advance(self._world.monotonic() + seconds))

    def do(self, **step: Any) -> None:
        """Plays one step of a scenario file now. A run of punches moves time on to its last."""
        if "expect" in step:
            raise ValueError("`expect` needs a connector that Punchbench runs; use `assert` here")
        file = _as_file("step", step)
        with file.locating():
            cues = self._script.cues_for(self._world.monotonic(), file.model(Happening))
        self._call(self._do(cues))

    @property
    def terminals(self) -> dict[str, SimpleNamespace]:
        """By name, each with the attributes that the site file gives it: host, port, username, password, serial."""
        return {entry["name"]: SimpleNamespace(**entry) for entry in self.site["terminals"]}

    @property
    def terminal(self) -> SimpleNamespace:
        only, *others = self.terminals.values()
        if others:
            raise ValueError(f"say which terminal, with `.terminals[NAME]`: {', '.join(self.terminals)}")
        return only

    @property
    def now(self) -> datetime:
        """The office's true wall time."""
        return to_datetime(self._script.scenario.zone.wall(self._world.now()))

    @property
    def punches(self) -> list[Punch]:
        """Every punch so far, those that were in a log at the start included."""
        wall = self._script.scenario.zone.wall
        return [
            Punch(each.terminal, each.user, to_datetime(each.screen), to_datetime(wall(each.made)), each.direction)
            for each in self._stage.history.punches
        ]

    @contextmanager
    def pc_clock(self) -> Iterator[None]:
        """Inside, `datetime.now()` and `time.time()` show the scenario's PC clock, and follow it as it moves."""
        if self._freeze:
            raise ValueError("the PC's clock is being followed already")
        with ExitStack() as self._freeze:
            try:
                self._follow_pc()
                yield
            finally:
                self._freeze = None

    def _follow_pc(self) -> None:
        if self._freeze:
            scenario, now = self._script.scenario, self._stage.pc.now()
            self._freeze.close()
            self._freeze.enter_context(frozen_at(now, (scenario.pc.zone or scenario.zone).offset_at(now)))
