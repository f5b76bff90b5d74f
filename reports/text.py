"""A run as text for a terminal."""

import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from click import style

from .model import Check, RunResult, ScenarioResult, Standing

_COLOURS: dict[Standing, str] = {
    "passed": "green",
    "failed": "red",
    "known": "yellow",
    "skipped": "yellow",
    "error": "magenta",
}
_LOG_LINES = 12
_JOINERS = "\u200c\u200d"  # Nepali, Persian and emoji are spelled with them


def printable(text: str) -> str:
    """Text from a target or a terminal must not be able to drive the user's own terminal."""
    lines = text.replace("\r\n", "\n").expandtabs(4).split("\n")
    return "\n".join(line if line.isprintable() else "".join(map(_escaped, line)) for line in lines)


def _escaped(character: str) -> str:
    is_harmless = character.isprintable() or character in _JOINERS or unicodedata.category(character) == "Zs"
    return character if is_harmless else repr(character)[1:-1]


def _paragraph(text: str) -> str:
    return textwrap.fill(
        printable(text), 110, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
    )


def fates_text(result: ScenarioResult) -> str:
    return ", ".join(f"{count:,} {fate}" for fate, count in sorted(result.fates.items()))


def check_text(check: Check) -> str:
    level = " (undecided)" if check.ok is None else " (SHOULD)" * (check.level == "SHOULD")
    return f"{check.id}{level}: {check.detail}"


def first_fault(result: ScenarioResult) -> str:
    """One line on why it did not pass."""
    failed = sorted((check for check in result.checks if check.ok is False), key=lambda check: check.level != "MUST")
    return printable(result.reason or (check_text(failed[0]) if failed else result.verdict))


def headline(result: ScenarioResult) -> str:
    summary = result.reason if result.verdict == "skipped" else fates_text(result)
    if result.known_failure is not None:
        summary = f"{summary} ({result.known_failure})".lstrip()
    verdict = style(f"{result.standing:<7}", fg=_COLOURS[result.standing], bold=result.standing != "passed")
    return f"{verdict} {printable(result.name)}" + f"  {style(printable(summary), dim=True)}" * bool(summary)


def explanation(result: ScenarioResult) -> Iterator[str]:
    """What went wrong, why, and how to see it again. For a pass, only its warnings."""
    if result.verdict == "error":
        yield _paragraph(f"No verdict: {result.reason}")
    yield from (_paragraph(check_text(check)) for check in result.checks if not check.ok)
    yield from (_paragraph(f"Why: {diagnosis.text}") for diagnosis in result.diagnoses)
    yield from (_paragraph(f"Note: {note}") for note in result.notes)
    if result.verdict in ("failed", "error"):
        for name, log in result.logs.items():
            if log.strip():
                yield f"    Last lines of {printable(name)}:"
                yield from (f"      | {printable(line[:200])}" for line in log.splitlines()[-_LOG_LINES:])
        if result.replay:
            yield f"    Replay: {printable(result.replay)}"


def scenario_text(result: ScenarioResult) -> str:
    return "\n".join([headline(result), *(explanation(result) if result.known_failure is None else ())])


def summary_text(run: RunResult, seconds: float, written: Sequence[Path] = ()) -> str:
    counts = Counter(result.standing for result in run.scenarios)
    parts = [style(f"{counts[each]} {each}", fg=colour) for each, colour in _COLOURS.items() if counts[each]]
    lines = [*map(printable, run.notes), *(style(printable(each), fg="red") for each in run.complaints)]
    if written:
        lines.append(f"Reports: {', '.join(map(str, written))}")
    if counts.keys() == {"skipped"}:
        lines.append("Every scenario was skipped, so there is no verdict.")
    if run.complaints:
        parts.append(style(f"{len(run.complaints)} complaint{'s' * (len(run.complaints) > 1)}", fg="red"))
    return "\n".join([*lines, f"{', '.join(parts) or 'nothing was run'} in {seconds:.1f} s"])
