"""The geometry of a scenario's timeline. Both axes run from 0 to 100, so the page can stretch it to any width."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, groupby
from typing import NamedTuple, get_args

from ...timebase.durations import spell_duration
from ...timebase.moments import DAY, HOUR, MINUTE, parse_wall, to_datetime
from ..model import Fate, ScenarioResult

_COLUMNS = 500  # marks that fall in one column are drawn once, which bounds the page's size
_PAST_WIDTH = 4  # the strip on the left for punches from before the start
_LINEAR_WITHIN = 10  # seconds; beyond it the scale of errors is logarithmic
_LEVELS = {MINUTE: "1 min", HOUR: "1 h", DAY: "1 day", 30 * DAY: "30 days", 365 * DAY: "1 year", 3650 * DAY: "10 years"}
_STEPS = [
    *(count * MINUTE for count in (1, 2, 5, 10, 15, 30)),
    *(count * HOUR for count in (1, 2, 3, 6, 12)),
    *(count * DAY for count in (1, 2, 4, 7, 14, 30, 60, 120, 365)),
]
_MOST_TICKS = 5
_MOST_OUTAGE_LANES = 8


class Mark(NamedTuple):
    place: float
    label: str


class Line(NamedTuple):
    what: str
    label: str
    colour: int
    path: str


class Lane(NamedTuple):
    style: str  # a fate, or `outage`
    label: str
    hint: str
    path: str


def _stretch(error: float) -> float:
    return math.copysign(math.log1p(abs(error) / _LINEAR_WITHIN), error)


def _level_above(error: float) -> float:
    return next((size for size in _LEVELS if size >= error), error)


def _signed(error: float) -> str:
    return f"{spell_duration(error)} {'ahead' if error > 0 else 'behind'}" if round(error) else "right"


class Timeline:
    def __init__(self, result: ScenarioResult) -> None:
        self._result = result
        self.start = _PAST_WIDTH if any(punch.at < 0 for punch in result.punches) else 0
        errors = [error for series in result.series for _, error in series.points]
        self._lowest, self._highest = -_level_above(-min([0, *errors])), _level_above(max([0, *errors]))

    def x(self, at: float) -> float:
        if at < 0:
            return self.start / 2
        return round(self.start + (100 - self.start) * min(1, at / self._result.length), 1)

    def _y(self, error: float) -> float:
        top, bottom = _stretch(self._highest), _stretch(self._lowest)
        return round(7 + 86 * (top - _stretch(error)) / (top - bottom), 1)

    def levels(self) -> list[Mark]:
        """Labels for the errors' axis, from the largest inwards, without those that would touch."""
        marks = [Mark(self._y(0), "right")]
        for size, label in reversed(_LEVELS.items()):
            for error, sign in ((size, "+"), (-size, "\N{MINUS SIGN}")):
                if self._lowest <= error <= self._highest and all(abs(self._y(error) - m.place) > 7 for m in marks):
                    marks.append(Mark(self._y(error), sign + label))
        return marks

    def ticks(self) -> Iterator[Mark]:
        start, length = parse_wall(self._result.start), self._result.length
        step = next((step for step in _STEPS if length / step <= _MOST_TICKS), _STEPS[-1])
        for at in range(-int(start) % min(step, DAY), int(length) + 1, step):
            moment = to_datetime(start + at)
            is_date = step >= DAY or (at and not (moment.hour or moment.minute))
            yield Mark(self.x(at), f"{moment.day} {moment:%b}" if is_date else f"{moment:%H:%M}")

    def _path(self, points: list[tuple[float, float]]) -> str:
        kept: list[tuple[float, float]] = []
        for x, column in groupby(points, lambda point: self.x(point[0])):
            ys = [self._y(error) for _, error in column]
            extremes = sorted({min(ys), max(ys)}, key=ys.index)
            kept += [(x, y) for y, _ in groupby((ys[0], *extremes, ys[-1]))]
        corners = []
        for _, level in groupby(kept, lambda point: point[1]):
            first, *rest = level
            corners += [first, *rest[-1:]]
        return "M" + " ".join(f"{x:g},{y:g}" for x, y in corners)

    def lines(self) -> Iterator[Line]:
        """A fleet's terminals often have the same line, which is then drawn once."""
        alike = defaultdict(list)
        for series in self._result.series:
            if series.points and (series.what != "pc" or any(error for _, error in series.points)):
                alike[series.what, self._path(series.points)].append(series)
        colours = cycle(range(4))
        for (what, path), (first, *others) in alike.items():
            owner = f"{first.terminal}{f' and {len(others)} more' * bool(others)}: {what}" if first.terminal else "PC"
            worst = max((error for _, error in first.points), key=abs)
            label = f"{owner} ({'up to ' * bool(round(worst))}{_signed(worst)})"
            yield Line(what, label, next(colours) if first.terminal else 0, path)

    def lanes(self) -> Iterator[Lane]:
        yield from self._outage_lanes()
        columns: dict[Fate, set[int]] = defaultdict(set)
        for punch in self._result.punches:
            columns[punch.fate].add(round(self.x(punch.at) * _COLUMNS / 100))
        counts = self._result.fates
        for fate in filter(columns.__contains__, get_args(Fate)):
            path = "".join(f"M{column * 100 / _COLUMNS:g} 22v56" for column in sorted(columns[fate]))
            yield Lane(fate, f"{counts[fate]:,} {fate}", "", path)

    def _outage_lanes(self) -> Iterator[Lane]:
        subjects = list(dict.fromkeys(outage.of for outage in self._result.outages))
        own = subjects if len(subjects) <= _MOST_OUTAGE_LANES else ["platform", "connector"]
        lanes = defaultdict(list)
        for outage in self._result.outages:
            lanes[outage.of if outage.of in own else "terminals"].append(outage)
        for subject, outages in lanes.items():
            spans = dict.fromkeys((self.x(outage.start), self.x(outage.end)) for outage in outages)
            path = "".join(f"M{start:g} 25H{end:g}V75H{start:g}Z" for start, end in spans)
            whys = ", ".join(dict.fromkeys(outage.why for outage in outages))
            total = sum(outage.end - outage.start for outage in outages)
            yield Lane("outage", f"{subject} {whys}", f"{spell_duration(total)} in all", path)
