"""The two kinds of time, which must never be mixed.

A `Wall` is the digits that a screen shows, as whole seconds since 1970-01-01 00:00:00 on that screen. An `Instant` is
Unix time. At run time they are a plain int and float; the type checker sees two types that do not combine.
"""

import re
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:

    class Wall:
        def __init__(self, seconds: int) -> None: ...
        def __int__(self) -> int: ...
        def __add__(self, seconds: int) -> "Wall": ...
        @overload
        def __sub__(self, other: "Wall") -> int: ...
        @overload
        def __sub__(self, other: int) -> "Wall": ...
        def __sub__(self, other: "Wall | int") -> "Wall | int": ...
        def __lt__(self, other: "Wall") -> bool: ...
        def __le__(self, other: "Wall") -> bool: ...
        def __gt__(self, other: "Wall") -> bool: ...
        def __ge__(self, other: "Wall") -> bool: ...

    class Instant:
        def __init__(self, seconds: float) -> None: ...
        def __float__(self) -> float: ...
        def __add__(self, seconds: float) -> "Instant": ...
        @overload
        def __sub__(self, other: "Instant") -> float: ...
        @overload
        def __sub__(self, other: float) -> "Instant": ...
        def __sub__(self, other: "Instant | float") -> "Instant | float": ...
        def __lt__(self, other: "Instant") -> bool: ...
        def __le__(self, other: "Instant") -> bool: ...
        def __gt__(self, other: "Instant") -> bool: ...
        def __ge__(self, other: "Instant") -> bool: ...

else:
    Wall = int
    Instant = float

MINUTE = 60
HOUR = 3600
DAY = 86400

_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)
_WALL = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:(?:T| +)(\d\d?):(\d\d?)(?::(\d\d?))?)?", re.ASCII)


def wall_of(year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0) -> Wall:
    """Raises ValueError for a date that does not exist."""
    return from_datetime(datetime(year, month, day, hour, minute, second))


def from_datetime(digits: datetime) -> Wall:
    return Wall((digits - _EPOCH) // _SECOND)


def to_datetime(wall: Wall) -> datetime:
    return _EPOCH + timedelta(0, int(wall))


def date_of(wall: Wall) -> date:
    return to_datetime(wall).date()


def midnight(wall: Wall) -> Wall:
    """The start of the day that `wall` lies in."""
    return wall - int(wall) % DAY


def format_wall(wall: Wall, separator: str = " ") -> str:
    return to_datetime(wall).isoformat(separator)


def parse_wall(text: str) -> Wall:
    match = _WALL.fullmatch(text.strip())
    if not match:
        raise ValueError(f"{text!r} is not a wall time; write it like 2026-10-29 11:30 or 2026-10-29 11:30:00")
    try:
        return wall_of(*map(int, match.groups("0")))
    except ValueError as error:
        raise ValueError(f"{text!r} is not a real date and time: {error}") from None


def wall_at(instant: Instant, offset: int) -> Wall:
    """What a screen that is `offset` seconds ahead of UTC shows at `instant`."""
    return Wall(int(float(instant) // 1) + offset)


def instant_at(wall: Wall, offset: int) -> Instant:
    return Instant(int(wall) - offset)


# The wall times that files and messages may hold.
EARLIEST, LATEST = wall_of(1970, 1, 1), wall_of(2200, 1, 1)
