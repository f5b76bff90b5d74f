"""Someone else's connector as a target."""

import asyncio
import shlex
import sys
import time
from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ...scenarios.fields import Ability
from ...scenarios.loader import bundled_files
from ...scenarios.script import Script
from ...scenarios.yaml_file import YamlFile, mistakes_at
from ...stage.history import History
from ...stage.performance import Progress, settling_time
from ...timebase.durations import spell_duration
from ...timebase.moments import MINUTE, Instant
from . import fairness, faketime, present, timed_waits, workplace
from .places import turn_at
from .session import Pace, Session
from .target import Target
from .target_file import TargetFile
from .templates import checked_template, fill

# What a bundled scenario may cost unless it is named.
POLL_LIMITS = {"once": 1000, "stepped": 2000}
REAL_TIME_LIMIT = 5 * MINUTE
_REAL_TIME_POLL = 20


def load_target(path: Path, named: Collection[str] = ()) -> Target:
    """Raises InvalidFile. Bundled scenarios that are `named` exactly are played however long they take."""
    source = YamlFile.read(path)
    file, folder = source.model(TargetFile), path.absolute().parent
    with source.locating():
        for index, name in enumerate(file.templates):
            with mistakes_at("templates", index):
                checked_template(_text_of(folder / name))
        try:
            workplace.check_size(folder)
        except OSError as error:
            raise ValueError(f"{error.filename} cannot be copied: {error.strerror}") from None
    return OutsideTarget(file, path, named)


def _text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise ValueError(f"{path.name}: {error.strerror}") from None


class OutsideTarget(Target):
    def __init__(self, file: TargetFile, path: Path, named: Collection[str]) -> None:
        self.file = file
        self.folder = path.absolute().parent
        self.name, self.kinds = file.name, file.reads
        self.abilities: list[Ability] = [each for each in file.can if each != "https"]
        if file.delivers == "platform":
            self.abilities.append("platform-api")
        self.sees_back_end = file.delivers in ("platform", "command")
        self.replay_options = f"--target {shlex.quote(str(path))}"
        self._named = set(named)
        self._no_faketime = self._faketime_obstacle()

    def _faketime_obstacle(self) -> str | None:
        if self.file.clock != "faketime":
            return f"it has `clock: {self.file.clock}`"
        program = None
        with suppress(ValueError):  # a name that depends on the site is checked once it runs
            name = fill(self.file.command[0], {"python": sys.executable, "folder": str(self.folder)})
            program = workplace.find_program(name, self.folder)
        return faketime.obstacle(program)

    def _pace(self, no_faketime: str | None) -> Pace:
        file = self.file
        is_told = file.clock == "told" or file.mode == "stepped"
        if no_faketime and not is_told:
            return Pace(1, file.poll if file.mode == "daemon" else min(file.poll, _REAL_TIME_POLL), is_present=True)
        return Pace(file.speed if file.mode == "daemon" else 0, file.poll)

    def lacks(self, script: Script) -> str | None:
        return super().lacks(script) or self._unplayable(script, self._no_faketime)

    def _unplayable(self, script: Script, no_faketime: str | None) -> str | None:
        file, pace = self.file, self._pace(no_faketime)
        if file.most_terminals and len(script.units) > file.most_terminals:
            return f"the scenario has {len(script.units):,} terminals, and the target reads {file.most_terminals:,}"
        for unit in script.units.values():
            if getattr(unit.firmware, "https", False) and "https" not in file.can:
                return "the target lacks: https"
            if unit.pushes and unit.kind not in file.listens:
                return f"the target does not listen for a {unit.kind} that pushes"
        if pace.is_present:
            if reason := present.immovable(script, Instant(time.time())) or self._too_long(script, pace):
                return f"the target cannot be given the scenario's clock ({no_faketime}), and {reason}"
        elif file.mode == "daemon" and any(cue.action == "set_pc" for cue in script.cues):
            return "libfaketime cannot step a running daemon's clock without stepping its monotonic clock too"
        if not (self._has_back_end or self._is_chosen(script)) and fairness.is_only_about_platform(script):
            return f"the scenario is about the platform failing, which `delivers: {file.delivers}` never meets"
        return (
            fairness.too_tight(script, pace.poll, time_runs=bool(pace.speed))
            or (None if file.clock == "told" else fairness.too_exact(script, time_runs=bool(pace.speed)))
            or self._too_long(script, pace)
        )

    @property
    def _has_back_end(self) -> bool:
        return self.file.delivers in ("platform", "http")

    def _is_named(self, script: Script) -> bool:
        return script.name in self._named or script.name.partition("/")[0] in self._named

    def _is_chosen(self, script: Script) -> bool:
        """Named, or the user's own."""
        is_bundled = script.replay == script.name and script.name.partition("/")[0] in bundled_files()
        return self._is_named(script) or not is_bundled

    def _too_long(self, script: Script, pace: Pace) -> str | None:
        length = script.scenario.duration + settling_time(script.scenario, pace.poll)
        if pace.speed and length / pace.speed > REAL_TIME_LIMIT:
            cost = f"take {spell_duration(length / pace.speed)} at {pace.speed:g}x"
        elif not pace.speed and length / pace.poll > POLL_LIMITS[self.file.mode]:
            cost = f"take {length / pace.poll:,.0f} polls"
        else:
            return None
        if pace.is_present:  # nobody expects to wait for hours because a library is missing
            return f"the scenario would {cost}; those tagged `realtime` are short enough"
        return None if self._is_chosen(script) else f"the scenario would {cost}; name it to play it"

    def play(self, script: Script, progress: Progress | None) -> History:
        fixed = [*self.file.listens.values(), *(unit.spec.port for unit in script.units.values())]
        with turn_at(fixed, lambda: progress and progress(0)):
            try:
                return self._play(script, self._no_faketime, progress)
            except faketime.ClockEscaped as escape:
                if reason := self._unplayable(script, str(escape)):
                    return History(script.scenario.zone, script.start, script.start, troubles=[reason])
                return self._play(script, str(escape), progress)

    def _play(self, script: Script, no_faketime: str | None, progress: Progress | None) -> History:
        pace = self._pace(no_faketime)
        if pace.is_present:
            script = present.moved_to(script, Instant(time.time()))
        with ExitStack() as stack:
            root = Path(stack.enter_context(TemporaryDirectory(prefix=workplace.PREFIX, ignore_cleanup_errors=True)))
            clock = None if no_faketime else stack.enter_context(closing(faketime.Faketime(pace.speed or 1, root)))

            async def main() -> History:
                session = Session(script, self.file, pace, self.abilities)
                return await session.play(self.folder, root, clock, progress)

            history = asyncio.run(main())
        history.notes += self._remarks(script, pace, no_faketime)
        return history

    def _remarks(self, script: Script, pace: Pace, no_faketime: str | None) -> list[str]:
        remarks = []
        if pace.is_present:
            remarks.append(
                f"The target cannot be given the scenario's clock ({no_faketime}), so the scenario was moved to the"
                f" present and played in real time, with a poll every {spell_duration(pace.poll)}."
            )
        elif no_faketime and self.file.clock == "faketime":
            remarks.append(f"The target had the time only from its `poll` messages: {no_faketime}.")
        elif not no_faketime and not timed_waits.library(pace.speed or 1):
            remarks.append(timed_waits.WARNING)
        if not self._has_back_end and any(map(fairness.disturbs_platform, script.cues)):
            remarks.append(
                f"The platform's faults did not touch the target, which has `delivers: {self.file.delivers}`."
            )
        if not pace.speed and fairness.is_over_between_polls(script, pace.poll):
            remarks.append(
                f"The scenario was over before the target's second poll, at {spell_duration(pace.poll)}. A fault that"
                " needs a read between two steps could not show; play it with a shorter `poll` too."
            )
        return remarks
