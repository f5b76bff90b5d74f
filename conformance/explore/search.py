"""Looks for a generated scenario that a target fails, and makes it small."""

import contextlib
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, get_args

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.errors import Flaky

from ...reports.model import Fate, ScenarioResult
from ...scenarios.loader import scripts_from
from ...scenarios.yaml_file import InvalidFile, YamlFile, dump
from ...wire.punches import Kind
from ..runner import run_script
from ..targets.target import Target
from .happenings import scenarios, with_duration
from .offices import Data

_SHRINK_SECONDS = 3  # for Hypothesis, which simplifies values; what is not needed is then dropped key by key


class _TimeIsUp(BaseException):
    """Not an Exception, or Hypothesis would take it for a failure."""


class _Fails(Exception):
    pass


@dataclass
class Tally:
    played: int = 0
    undecided: Counter[str] = field(default_factory=Counter)  # by reason
    fates: Counter[Fate] = field(default_factory=Counter)
    excuses: Counter[str] = field(default_factory=Counter)


@dataclass
class Explorer:
    target: Target
    control: Target | None = None  # a failure counts only if this target does not share it
    kinds: tuple[Kind, ...] = get_args(Kind)
    report: Callable[["Explorer"], None] = lambda explorer: None
    tally: Tally = field(default_factory=Tally)
    found: Data | None = None

    def play(self, data: Data, target: Target) -> ScenarioResult:
        """Through its text, so that what is played is just what a file would hold."""
        [script] = scripts_from(YamlFile("generated", dump(data).encode()), "generated")
        return run_script(script, target)

    def _fails(self, data: Data) -> bool:
        result = self.play(data, self.target)
        if self.found is None:
            self._count(result)
        flaws = _flaws(result)
        if flaws and (self.control is None or flaws - _flaws(self.play(data, self.control))):
            self.found = data
        self.report(self)
        return self.found is data

    def _count(self, result: ScenarioResult) -> None:
        tally = self.tally
        tally.played += 1
        if result.verdict == "skipped" or (result.verdict == "error" and not result.checks):
            tally.undecided[result.reason] += 1
        else:
            tally.fates += result.fates
            tally.excuses.update(punch.excuse for punch in result.punches if punch.excuse)

    def explore(self, random_seed: int, seconds: float, count: int | None = None) -> Data | None:
        """Stops at the first failure, or after `seconds`, or after `count` scenarios."""
        kinds = [kind for kind in self.kinds if kind in self.target.kinds]
        deadline = time.monotonic() + seconds
        last_site: object = None

        @seed(random_seed)
        @settings(
            max_examples=10**9,
            deadline=None,
            database=None,
            phases=[Phase.generate, Phase.shrink],
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
            verbosity=Verbosity.quiet,
            derandomize=False,
        )
        @given(scenarios(kinds, self.target.abilities))
        def holds(data: Data) -> None:
            nonlocal last_site, deadline
            is_searching = self.found is None
            if time.monotonic() > deadline or (is_searching and self.tally.played == count):
                raise _TimeIsUp
            if is_searching:
                site, before = (data["zone"], data["start"], data["terminals"]), last_site
                last_site = site
                if site == before:
                    return  # Hypothesis follows an example with many small variations, and fresh ones find more
            if self._fails(data):
                if is_searching:
                    deadline = time.monotonic() + _SHRINK_SECONDS
                raise _Fails

        with contextlib.suppress(_Fails, _TimeIsUp, Flaky):
            holds()
        self._drop_what_is_not_needed()
        return self.found

    def _drop_what_is_not_needed(self) -> None:
        before = None
        while self.found is not before:
            before, kept = self.found, 0
            while simpler := next(islice(_simpler(self.found), kept, None), None):
                kept += not self._still_fails(simpler)

    def _still_fails(self, data: Data) -> bool:
        try:
            return self._fails(with_duration(data))
        except (InvalidFile, KeyError):  # a key that was needed has been dropped
            return False


def _flaws(result: ScenarioResult) -> set[object]:
    """A generated fault need not fire, so the checks count even where that leaves no verdict."""
    checks = {check.id for check in result.checks if not check.ok and check.level == "MUST"}
    punches = {n for n, punch in enumerate(result.punches) if punch.fate in ("lost", "duplicated", "shifted")}
    return {*checks, *(punches if checks else ()), *result.logs.keys() & {"the harness"}}


def _simpler(value: Any) -> Iterator[Any]:
    """The value with one item or key left out, the outermost first."""
    if isinstance(value, list):
        yield from (value[:index] + value[index + 1 :] for index in range(len(value)))
        for index, item in enumerate(value):
            yield from ([*value[:index], each, *value[index + 1 :]] for each in _simpler(item))
    elif isinstance(value, dict):
        yield from ({k: v for k, v in value.items() if k != key} for key in value if key != "duration")
        for key in sorted(value, key=lambda key: key != "steps"):
            yield from (value | {key: each} for each in _simpler(value[key]))
