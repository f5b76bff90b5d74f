"""Dates and times as terminals, reports and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from ...timebase.moments import DAY, HOUR, MINUTE, Wall, to_datetime, wall_of
from ...timebase.zones import parse_offset
from .tables import Refusal

Order = Literal["day", "month", "year"]  # what comes first

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_TIME = re.compile(
    r"(?P<date>.*?)(?:[ t,]+|^)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|(?P<broken>a\d\d?p\d\d?))? ?(?P<offset>z|utc|[+-]\d\d:?\d\d)?",
    re.ASCII,
)
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
    r"(\d{1,4}|[a-z]{3,9})[-/., 年]+(\d\d?|[a-z]{3,9})[-/., 月]+(\d{4}|\d\d?)[.日]?|(\d{4})(\d\d)(\d\d)",
    re.ASCII,
)
_COMPACT = re.compile(r"(\d{8})[ t]?(\d\d)(\d\d)(\d\d)", re.ASCII)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?", re.ASCII)
_UNIX = re.compile(r"\d{9,10}", re.ASCII)
_SERIAL_EPOCH = wall_of(1899, 12, 30)
_LONGEST = 80


class Day(NamedTuple):
    """It need not exist: a terminal can log 30 February."""

    year: int
    month: int
    day: int


class Spelling(NamedTuple):
    """A date and time whose date may have several meanings yet."""

    date: str
    seconds: int  # since midnight
    offset: int | None = None
    parts: int = 0  # how many of the optional ones it has: seconds, and AM or PM
    lost_its_half: bool = False  # AM or PM was garbled


def spelling_of(text: str) -> Spelling:
    """Raises ValueError."""
    plain = " ".join(unicodedata.normalize("NFKC", text[:_LONGEST]).lower().lstrip("'").split())
    if match := _COMPACT.fullmatch(plain):
        plain = "{} {}:{}:{}".format(*match.groups())
    if match := _TIME.fullmatch(plain):
        spelling = _spelled(match)
    elif _SERIAL.fullmatch(plain):
        spelling = _counted(_SERIAL_EPOCH + round(float(plain.replace(",", ".")) * DAY), None)
    else:
        spelling = _counted(Wall(int(plain)), 0) if _UNIX.fullmatch(plain) else None
    if spelling is None or not meanings(spelling.date):
        raise ValueError(f"{text[:_LONGEST]!r} is not a date with a time of day" if text else "it has no time")
    return spelling


def _counted(wall: Wall, offset: int | None) -> Spelling:
    return Spelling(str(to_datetime(wall).date()), int(wall) % DAY, offset)


def _spelled(match: re.Match[str]) -> Spelling | None:
    date, hours, minutes, seconds, half, broken, zone = match.groups()
    hour, minute, second = int(hours), int(minutes), int(seconds or 0)
    if hour > (12 if half == "a" else 23) or minute > 59 or second > 59:
        return None
    if half:
        hour = hour % 12 + 12 * (half == "p")
    offset = None if zone is None else 0 if zone.isalpha() else parse_offset(zone)
    return Spelling(date, hour * HOUR + minute * MINUTE + second, offset, bool(seconds) + bool(half), bool(broken))


def _number(part: str) -> int:
    if part.isdigit():
        return int(part)
    return next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(part)), 0)


@lru_cache(maxsize=16384)
def meanings(date: str) -> Mapping[Order | None, Day]:
    """What a date means in each order that it can be read in. The key is None if its spelling shows the order."""
    if _SERIAL.fullmatch(date):
        date = spelling_of(date).date
    if not (match := _DATE.fullmatch(date)):
        return {}
    a, b, c = filter(None, match.groups())
    readings: dict[Order | None, tuple[str, str, str]]
    if a.isalpha() or b.isalpha() or len(a) > 2:
        readings = {None: (c, a, b) if a.isalpha() else (a, b, c) if len(a) > 2 else (c, b, a)}
    else:
        readings = {"day": (c, b, a), "month": (c, a, b), "year": (a, b, c)}
    return {
        order: Day(int(year) + 2000 * (len(year) == 2), _number(month), int(day))
        for order, (year, month, day) in readings.items()
        if len(year) in (2, 4) and day.isdigit() and 1 <= _number(month) <= 12 and 1 <= int(day) <= 31
    }


def settle_order(first_lines: Mapping[str, int]) -> Order | None:
    """The one order that fits every date, given with the line that it is first on. None if no date needs one."""
    dates = {date: meanings(date) for date in first_lines if None not in meanings(date)}
    if not dates:
        return None
    orders: list[Order] = ["day", "month", "year"]
    fitting = [order for order in orders if all(order in each for each in dates.values())]
    if "year" in fitting and len(fitting) > 1:
        years = {order: len({each[order].year for each in dates.values()}) for order in fitting}
        fitting = [order for order in fitting if years[order] == min(years.values())]  # days change, years hardly
    if not fitting:
        misfits = [next(date for date, each in dates.items() if order not in each) for order in orders[:2]]
        raise Refusal(
            f"{misfits[0]!r} cannot have the day first, and {misfits[1]!r} on line {first_lines[misfits[1]]} cannot"
            " have the month first; give --day-first or --month-first, and the rows that do not fit are left out",
            first_lines[misfits[0]],
        )
    for date, each in dates.items():
        if len({each[order] for order in fitting}) > 1:
            choices = (f"--{order}-first for {_in_words(each[order])}" for order in fitting)
            raise Refusal(f"no row shows how to read the date {date!r}; give {' or '.join(choices)}", first_lines[date])
    return fitting[0]


def _in_words(day: Day) -> str:
    return f"{day.day} {_MONTHS[day.month - 1].title()} {day.year}"
