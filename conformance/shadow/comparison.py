"""Runs one rule over everyone's punches, and says what it changes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...platform_stub.days.rules import LONGEST_DAY, DayRules, Stamp, build_days
from ...timebase.moments import Wall
from ...wire.hours import Hours

Days = dict[Wall, list[Stamp]]


@dataclass
class Person:
    code: str
    hours: Hours
    stamps: list[Stamp] = field(default_factory=list)
    truth: Days | None = None  # known only for generated data


class Change(NamedTuple):
    employee: str
    day: Wall
    before: list[Stamp]
    after: list[Stamp]
    verdict: str | None  # against the truth: mended, broken or still wrong


@dataclass
class Comparison:
    days: int = 0
    over_16h: int = 0
    open: int = 0
    lost: int = 0
    doubled: int = 0
    wrong: int | None = None
    changes: list[Change] = field(default_factory=list)


def _differing(one: Days, other: Days) -> list[Wall]:
    return sorted(day for day in one.keys() | other.keys() if one.get(day) != other.get(day))


def _verdict(day: Wall, before: Days, after: Days, truth: Days | None) -> str | None:
    if truth is None:
        return None
    return (
        "mended"
        if after.get(day) == truth.get(day)
        else "broken"
        if before.get(day) == truth.get(day)
        else "still wrong"
    )


def compare(people: Iterable[Person], baseline: DayRules, rules: DayRules) -> Comparison:
    total = Comparison()
    for person in people:
        before, after = (build_days(person.stamps, person.hours, each) for each in (baseline, rules))
        given, placed = Counter(person.stamps), Counter(stamp for day in after.values() for stamp in day)
        total.days += len(after)
        total.over_16h += sum(day[-1].time - day[0].time > LONGEST_DAY for day in after.values())
        total.open += sum(len(day) % 2 for day in after.values())
        total.lost += (given - placed).total()
        total.doubled += (placed - given).total()
        if person.truth is not None:
            total.wrong = (total.wrong or 0) + len(_differing(after, person.truth))
        total.changes += [
            Change(
                person.code, day, before.get(day, []), after.get(day, []), _verdict(day, before, after, person.truth)
            )
            for day in _differing(before, after)
        ]
    return total
