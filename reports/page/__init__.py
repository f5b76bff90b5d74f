"""One self-contained HTML page. It has no script, and every value that goes into it is escaped."""

from collections import Counter
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from ...timebase.durations import spell_duration
from .. import evidence
from ..model import RunResult
from ..text import fates_text, printable
from .matrix import WORST_FIRST, entries_of, matrix_of
from .timeline import Timeline

_HEADLINES = {0: ("passed", "Passed"), 1: ("failed", "Failed"), 3: ("error", "No verdict")}


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _head(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"


def _tail(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"({len(text) - limit:,} earlier characters) …{text[-limit:]}"


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"head": _head, "tail": _tail, "spelled": spell_duration, "grouped": "{:,}".format}
    environment.globals |= {"evidence": evidence, "Timeline": Timeline, "fates_text": fates_text}
    return environment.get_template("report.jinja")


def report_html(run: RunResult) -> bytes:
    standings = Counter(result.standing for result in run.scenarios)
    standing, headline = _HEADLINES[run.exit_code]
    page = _template().render(
        run=run,
        standing=standing,
        headline=headline,
        counts={each: standings[each] for each in WORST_FIRST if standings[each]},
        fates=sum((result.fates for result in run.scenarios), Counter[str]()),
        checks=Counter(check.ok for result in run.scenarios for check in result.checks),
        kinds=sorted({kind for result in run.scenarios for kind in result.kinds}),
        matrix=matrix_of(run),
        entries=sorted(entries_of(run), key=lambda entry: entry.result.verdict == "skipped"),
    )
    return page.encode()
