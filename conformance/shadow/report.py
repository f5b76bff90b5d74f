"""A shadow run's result, as text and as data."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ...platform_stub.days.rules import Stamp
from ...timebase.durations import spell_duration
from ...timebase.moments import DAY, Wall, date_of, format_wall
from .candidates import CANDIDATES
from .comparison import Comparison


def _figures(result: Comparison) -> dict[str, int]:
    figures = {
        "days": result.days,
        "changed": len(result.changes),
        "over 16 h": result.over_16h,
        "open": result.open,
        "lost": result.lost,
        "doubled": result.doubled,
    }
    if result.wrong is None:
        return figures
    verdicts = Counter(change.verdict for change in result.changes)
    return figures | {"wrong": result.wrong, "mended": verdicts["mended"], "broken": verdicts["broken"]}


def _spell_day(day: Wall, stamps: list[Stamp]) -> str:
    if not stamps:
        return "no punches"
    times = " ".join(format_wall(stamp.time)[11:16] + "+1" * (stamp.time >= day + DAY) for stamp in stamps)
    length = spell_duration((stamps[-1].time - stamps[0].time) // 60 * 60)
    return f"{times} ({'open' if len(stamps) == 1 else length + ', open' * (len(stamps) % 2)})"


def change_lines(results: Mapping[str, Comparison]) -> Iterator[str]:
    for name, result in results.items():
        if result.changes:
            yield f"{name} ({CANDIDATES[name].about}):"
            for employee, day, before, after, verdict in result.changes:
                line = f"  {employee}  {date_of(day)}  {_spell_day(day, before)} -> {_spell_day(day, after)}"
                yield f"{line}  {verdict}" if verdict else line
            yield ""


def table_lines(results: Mapping[str, Comparison]) -> Iterator[str]:
    figures = {name: _figures(result) for name, result in results.items()}
    rows = [
        ["rule", *next(iter(figures.values()))],
        *([name, *map(str, row.values())] for name, row in figures.items()),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])


def as_data(results: Mapping[str, Comparison]) -> list[dict[str, Any]]:
    return [
        {
            "rule": name,
            **{key.replace(" ", "_"): figure for key, figure in _figures(result).items()},
            "changes": [
                {
                    "employee": change.employee,
                    "date": str(date_of(change.day)),
                    "before": [format_wall(stamp.time) for stamp in change.before],
                    "after": [format_wall(stamp.time) for stamp in change.after],
                    "verdict": change.verdict,
                }
                for change in result.changes
            ],
        }
        for name, result in results.items()
    ]
