"""Sixty days of invented attendance, the same on every run. Each punch's true day is known, since it was made up."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ...platform_stub.days.rules import Stamp
from ...timebase.moments import DAY, HOUR, date_of, wall_of
from ...wire.hours import Hours, Shift
from ...wire.punches import Direction
from .comparison import Days, Person

DAYS = 60
_FIRST_DAY = wall_of(2026, 9, 7)
_FORGETS = 0.02  # the chance of each punch not being made
_TAKES_A_BREAK = 0.15
# What a check-in and a checkout are labelled, on each of six terminals. People are spread evenly over them.
_UNLABELLED: tuple[Direction, Direction] = ("none", "none")
_LABELS: list[tuple[Direction, Direction]] = [("in", "out"), ("in", "in"), *[_UNLABELLED] * 4]


class _Group(NamedTuple):
    name: str
    size: int
    arrives: tuple[float, float]  # hours after the midnight that starts the working day
    leaves: tuple[float, float]
    roster: tuple[int, int] | None = None
    stays_late: float = 0  # the chance of leaving between 00:00 and 02:30 instead
    night_shift: bool = False


_GROUPS = [
    _Group("day", 48, (8.6, 9.4), (17.2, 19), (9, 17), stays_late=0.005),
    _Group("early", 12, (5.5, 6.1), (14, 14.6), (6, 14)),
    _Group("late", 12, (10, 12), (19, 23), (10, 19), stays_late=0.15),
    _Group("late-unrostered", 12, (10, 12), (19, 23), stays_late=0.15),
    _Group("night", 6, (21.6, 22.1), (30, 30.5), (22, 6)),
    _Group("night-flagged", 6, (21.6, 22.1), (30, 30.5), night_shift=True),
    _Group("night-unrostered", 6, (21.6, 22.1), (30, 30.5)),
    _Group("night-on-day-roster", 6, (21.6, 22.1), (30, 30.5), (9, 17)),
]


def _working_day(group: _Group, chance: Random) -> list[float]:
    """The hours at which someone comes and goes, in turn."""
    arrives = chance.uniform(*group.arrives)
    leaves = chance.uniform(*((24, 26.5) if chance.random() < group.stays_late else group.leaves))
    if chance.random() >= _TAKES_A_BREAK:
        return [arrives, leaves]
    pauses = arrives + chance.uniform(3, 4.5)
    return [arrives, pauses, pauses + chance.uniform(0.3, 1), leaves]


def _person(group: _Group, number: int) -> Person:
    code = f"{group.name}-{number + 1:02}"
    chance, labels = Random(code), _LABELS[number % len(_LABELS)]
    roster = [Shift(start=group.roster[0] * HOUR, end=group.roster[1] * HOUR)] if group.roster else []
    truth: Days = {}
    for day in (_FIRST_DAY + index * DAY for index in range(DAYS)):
        if date_of(day).weekday() < 5:
            times = enumerate(_working_day(group, chance))
            stamps = [Stamp(day + int(at * HOUR), labels[n % 2]) for n, at in times if chance.random() >= _FORGETS]
            truth |= {day: stamps} if stamps else {}
    stamps = [stamp for each in truth.values() for stamp in each]
    return Person(code, Hours(roster=roster, night_shift=group.night_shift), stamps, truth)


def synthetic_people() -> Iterator[Person]:
    return (_person(group, number) for group in _GROUPS for number in range(group.size))
