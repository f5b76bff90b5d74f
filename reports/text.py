"""A run as text for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from click import style

from .model import RunResult, ScenarioResult, Verdict

_COLOURS: dict[Verdict, str] = {"passed": "green", "failed": "red", "skipped": "yellow", "error": "magenta"}
_LOG_LINES = 12


def printable(text: str) -> str:
    """Text from a target or a terminal must not be able to drive the user's own terminal."""
    return "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text)


def _paragraph(text: str) -> str:
    return textwrap.fill(
        printable(text), 110, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
    )


def headline(result: ScenarioResult) -> str:
    fates = ", ".join(f"{count:,} {fate}" for fate, count in sorted(result.fates.items()))
    summary = result.reason if result.verdict == "skipped" else fates
    known = " (known failure)" * (result.known_failure is not None)
    verdict = style(f"{result.verdict:<7}", fg=_COLOURS[result.verdict], bold=result.verdict != "passed")
    return f"{verdict} {printable(result.name)}{known}  {style(printable(summary), dim=True)}"


def explanation(result: ScenarioResult) -> Iterator[str]:
    """What went wrong, why, and how to see it again. For a pass, only its warnings."""
    if result.verdict == "error":
        yield _paragraph(f"No verdict: {result.reason}")
    for check in result.checks:
        if not check.ok:
            level = " (undecided)" if check.ok is None else " (SHOULD)" * (check.level == "SHOULD")
            yield _paragraph(f"{check.id}{level}: {check.detail}")
    yield from (_paragraph(f"Why: {diagnosis.text}") for diagnosis in result.diagnoses)
    yield from (_paragraph(f"Note: {note}") for note in result.notes)
    if result.verdict in ("failed", "error"):
        for name, log in result.logs.items():
            if log.strip():
                yield f"    Last lines of {printable(name)}:"
                yield from (f"      | {printable(line)[:200]}" for line in log.splitlines()[-_LOG_LINES:])
        if result.replay:
            yield f"    Replay: {result.replay}"


def scenario_text(result: ScenarioResult) -> str:
    return "\n".join([headline(result), *explanation(result)])


def summary_text(run: RunResult, seconds: float) -> str:
    counts = Counter(result.verdict for result in run.scenarios)
    parts = [
        style(f"{counts[verdict]} {verdict}", fg=colour) for verdict, colour in _COLOURS.items() if counts[verdict]
    ]
    total = f"{', '.join(parts) or 'nothing was run'} in {seconds:.1f} s"
    return "\n".join([*run.notes, *(style(each, fg="red") for each in run.complaints), total])
