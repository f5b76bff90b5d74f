"""The matrix of rules by terminal kind."""

from collections import defaultdict
from typing import NamedTuple

from ..model import RunResult, ScenarioResult, Standing

WORST_FIRST: tuple[Standing, ...] = ("failed", "error", "known", "skipped", "passed")
_UNRULED = "Other scenarios"


class Entry(NamedTuple):
    anchor: str
    result: ScenarioResult


class Row(NamedTuple):
    name: str
    text: str
    cells: dict[str, list[Entry]]  # by kind, the worst first


def entries_of(run: RunResult) -> list[Entry]:
    """The worst first. Anchors are numbers, since two files can have one name."""
    entries = [Entry(f"s{number}", result) for number, result in enumerate(run.scenarios, 1)]
    return sorted(entries, key=lambda entry: WORST_FIRST.index(entry.result.standing))


def matrix_of(run: RunResult) -> dict[str, list[Row]]:
    """Rows by section. A rule that no scenario of this run covers has none; a scenario with no rule has its own."""
    if not run.rules:
        return {}
    ruled = {rule.id: Row(rule.id, rule.text, defaultdict(list)) for rule in run.rules}
    unruled: dict[str, Row] = {}
    for entry in entries_of(run):
        result = entry.result
        name = result.name.partition("/")[0]
        rows = [ruled[id] for id in dict.fromkeys(result.rules) if id in ruled]
        for row in rows or [unruled.setdefault(name, Row(name, result.title, defaultdict(list)))]:
            for kind in result.kinds:
                row.cells[kind].append(entry)
    sections = defaultdict(list)
    for rule in run.rules:
        if ruled[rule.id].cells:
            sections[rule.section].append(ruled[rule.id])
    return dict(sections) | ({_UNRULED: [unruled[name] for name in sorted(unruled)]} if unruled else {})
