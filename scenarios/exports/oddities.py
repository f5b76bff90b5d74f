"""Says what looks wrong in a log."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from ...timebase.durations import spell_duration
from ...timebase.moments import DAY, Wall, date_of, format_wall, midnight
from ...timebase.zones import Zone
from .reading import Row
from .timeline import RESET_ERA_END, Placed

_MOST_OF_A_KIND = 5


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def lines_of(numbers: Iterable[int]) -> str:
    """`line 4`, or `lines 4-6, 9`."""
    ordered = sorted(numbers)
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0])]
    spans = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
    return f"line{'s' * (len(ordered) > 1)} {spans}"


def oddities(placed: Sequence[Placed], zone: Zone, exported: Wall) -> Iterator[str]:
    dated = [each for each in placed if not each.row.garbled]
    kinds = {
        "future dates": _future_dates(dated, zone, exported),
        "resets of the clock": _resets(dated),
        "backward steps": _backward_steps(dated, exported),
        "silences": _silent_days(dated, zone),
        "impossible dates": (
            f"line {each.row.line}: its date does not exist, so it is kept as a garbled record"
            for each in placed
            if each.row.garbled
        ),
    }
    for kind, found in kinds.items():
        remarks = list(found)
        if len(remarks) > _MOST_OF_A_KIND:  # a complaint is about the latest
            yield f"{len(remarks):,} {kind}; these are the last {_MOST_OF_A_KIND}:"
        yield from remarks[-_MOST_OF_A_KIND:]
    if repeats := [after.line for (before, *_), (after, *_) in pairwise(placed) if before[1:] == after[1:]]:
        yield f"line {repeats[0]}: the first of {counted(len(repeats), 'repeated row')}, which are kept"


def _these(block: list[Placed]) -> str:
    first, last = block[0].row.line, block[-1].row.line
    return f"line {first}: 1 row" if first == last else f"lines {first}-{last}: {len(block):,} rows"


def _is_future(each: Placed, exported: Wall) -> bool:
    return each.skew > DAY or each.row.stamp > exported


def _future_dates(dated: list[Placed], zone: Zone, exported: Wall) -> Iterator[str]:
    for is_future, group in groupby(dated, lambda each: _is_future(each, exported)):
        if is_future:
            block = list(group)
            row, made, skew = block[0]
            clock = f"; the clock was about {spell_duration(skew)} ahead on {date_of(zone.wall(made))}" * (skew > 0)
            yield f"{_these(block)} dated in the future, from {format_wall(row.stamp)}{clock}"


def _resets(dated: list[Placed]) -> Iterator[str]:
    for is_reset, group in groupby(dated, lambda each: each.row.stamp < RESET_ERA_END):
        if is_reset:
            block = list(group)
            year = date_of(block[0].row.stamp).year
            yield f"{_these(block)} dated in the year {year}; the clock had lost its time"


def _backward_steps(dated: list[Placed], exported: Wall) -> Iterator[str]:
    """Those that a future date or a reset does not explain."""
    others = (each for each in dated if not (each.skew and _is_future(each, exported)))
    for before, after in pairwise(each for each in others if each.row.stamp >= RESET_ERA_END):
        if (step := before.row.stamp - after.row.stamp) > 0:
            season = "" if before.skew or after.skew else ", as summer time ends"
            yield (
                f"line {after.row.line}: a backward step of {spell_duration(step)}, from"
                f" {format_wall(before.row.stamp)} to {format_wall(after.row.stamp)}{season}"
            )


def _silent_days(dated: list[Placed], zone: Zone) -> Iterator[str]:
    """A weekday that mostly has no punches is taken for a day off."""
    days = sorted({int(midnight(zone.wall(each.made))) // DAY for each in dated})
    busy = Counter(day % 7 for day in days)
    usual = {weekday for weekday, count in busy.items() if 2 * count > max(busy.values())}
    if days[-1] - days[0] < 14:  # too short to show the site's week
        usual |= {day for day in range(7) if date_of(Wall(day * DAY)).weekday() < 5}
    for before, after in pairwise(days):
        if any(day % 7 in usual for day in range(before + 1, after)):
            first, last = date_of(Wall((before + 1) * DAY)), date_of(Wall((after - 1) * DAY))
            dates = f"on {first}" if first == last else f"from {first} to {last}"
            yield f"{counted(after - before - 1, 'silent day')}: no punch {dates}"


def sorted_by(rows: Sequence[Row]) -> str | None:
    """How a report seems to be sorted, if it is not in the order in which the punches were made."""
    steps = [(before.user == after.user, after.stamp - before.stamp) for before, after in pairwise(rows)]
    backward = [is_same_user for is_same_user, step in steps if step < 0]
    if len(backward) > 1 and all(step <= 0 for _, step in steps):
        return "with the newest first"
    blocks = [(user, len(list(group))) for user, group in groupby(row.user for row in rows)]
    if backward and len(blocks) == len(dict(blocks)) and sum(size > 1 for _, size in blocks) > 1:
        return "by person"
    return "by something other than time" if len(backward) > max(5, len(rows) // 10) else None
