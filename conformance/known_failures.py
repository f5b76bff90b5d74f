"""A file of failures that are accepted for now. It cannot go stale unnoticed."""

import glob
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ..reports.model import ScenarioResult
from ..scenarios.loader import select
from ..scenarios.yaml_file import dump, load
from ..wire.settings import AS_NUMBER, Settings, unknown


class KnownFailure(Settings):
    scenario: str = Field(min_length=1)
    """A name, with `*` and `?` as wildcards. Without `/KIND` it covers every kind."""
    reason: str = Field(min_length=1)
    """Why it is accepted. The reports show it."""
    checks: list[str] = []
    """The checks that may fail. By default, any."""

    def names(self, name: str) -> bool:
        return fnmatchcase(name, self.scenario) or fnmatchcase(name.partition("/")[0], self.scenario)


class KnownFailures(Settings):
    format: Annotated[Literal[1], AS_NUMBER] = 1
    failures: list[KnownFailure] = []


def _failed_checks(result: ScenarioResult, strict: bool) -> list[str]:
    return [check.id for check in result.checks if not check.ok and (strict or check.level == "MUST")]


class KnownFailuresFile:
    def __init__(self, path: Path, *, strict: bool = False, may_be_new: bool = False) -> None:
        self.path = path
        self._strict = strict
        self._entries = [] if may_be_new and not path.exists() else load(path, KnownFailures).failures

    def _covers(self, entry: KnownFailure, result: ScenarioResult) -> bool:
        failed = _failed_checks(result, self._strict)
        is_expected = not entry.checks or set(failed) <= set(entry.checks)
        return result.verdict == "failed" and entry.names(result.name) and is_expected and "required" not in failed

    def mark(self, result: ScenarioResult) -> None:
        result.known_failure = next((entry.reason for entry in self._entries if self._covers(entry, result)), None)

    def complaint_about(self, result: ScenarioResult) -> str | None:
        entry = next((entry for entry in self._entries if entry.names(result.name)), None)
        if entry and result.verdict == "passed":
            return f"{self.path}: {result.name} passes now; take {entry.scenario!r} out, or narrow it"
        if entry and result.verdict == "failed" and result.known_failure is None:
            new = [id for id in _failed_checks(result, self._strict) if id not in entry.checks or id == "required"]
            return f"{self.path}: {result.name} is listed, but not for failing {', '.join(new)}"
        return None

    def _strays(self, played: Collection[str], selection: Sequence[str]) -> Iterator[tuple[KnownFailure, set[str]]]:
        """A run of part of the suite leaves entries unused, so those are looked for in the whole of it."""
        unused = [entry for entry in self._entries if not any(map(entry.names, played))]
        names = {script.name for script in select(["*", *selection])} if unused else set()
        return ((entry, names) for entry in unused if not any(map(entry.names, names)))

    def stray_complaints(self, played: Collection[str], selection: Sequence[str]) -> list[str]:
        return [
            f"{self.path}: {unknown('scenario', entry.scenario, names)}"
            for entry, names in self._strays(played, selection)
        ]

    def rewrite(self, results: Sequence[ScenarioResult], selection: Sequence[str]) -> None:
        """Entries that still hold, or that this run says nothing about, stay as they are."""
        strays = [entry for entry, _ in self._strays([result.name for result in results], selection)]
        judged = [result for result in results if result.verdict in ("passed", "failed")]
        kept = [
            entry
            for entry in self._entries
            if entry not in strays and all(self._covers(entry, each) for each in judged if entry.names(each.name))
        ]
        unlisted = [each for each in judged if each.verdict == "failed" and not any(e.names(each.name) for e in kept)]
        entries = kept + [self._entry_for(result) for result in unlisted if not result.check("required")]
        if entries != self._entries or not self.path.exists():
            self._entries = entries
            document = {"format": 1, "failures": [entry.model_dump(exclude_defaults=True) for entry in entries]}
            self.path.write_text(dump(document), encoding="utf-8")

    def _entry_for(self, result: ScenarioResult) -> KnownFailure:
        failed = _failed_checks(result, self._strict)
        reasons = [entry.reason for entry in self._entries if entry.names(result.name)]
        found = ", ".join(diagnosis.id for diagnosis in result.diagnoses) or f"fails {', '.join(failed)}"
        return KnownFailure(scenario=glob.escape(result.name), reason=[*reasons, found][0], checks=failed)
