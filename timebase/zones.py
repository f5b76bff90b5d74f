"""Zones: the office's, from `tzdata`, and the offset-and-rule kind that a terminal can hold."""

import calendar
import difflib
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from importlib import resources
from zoneinfo import ZoneInfo

from .moments import DAY, HOUR, Instant, Wall, instant_at, to_datetime, wall_at, wall_of

_OFFSET = re.compile(r"([+-])(\d\d?)(?::?([0-5]\d))?", re.ASCII)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?"
_CHANGE = rf"M(\d\d?)\.([1-5])\.([0-6])/({_CLOCK})"
_POSIX = re.compile(rf"CST([+-]?)({_CLOCK})(?:DST({_CLOCK}),{_CHANGE},{_CHANGE})?", re.ASCII)
LAST_WEEK = 5


def parse_offset(text: str) -> int:
    """Seconds ahead of UTC, from +05:45, -0330 or Z."""
    if text == "Z":
        return 0
    match = _OFFSET.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is not an offset; write it like +05:45")
    size = int(match[2]) * HOUR + int(match[3] or 0) * 60
    return _checked(-size if match[1] == "-" else size, text)


def format_offset(offset: int) -> str:
    return f"{'-' if offset < 0 else '+'}{abs(offset) // HOUR:02}:{abs(offset) % HOUR // 60:02}"


def _checked(offset: int, text: str) -> int:
    if abs(offset) > 15 * HOUR:
        raise ValueError(f"{text!r} is more than 15 hours from UTC")
    return offset


class Zone(ABC):
    __slots__ = ()

    @abstractmethod
    def offset_at(self, instant: Instant) -> int: ...

    @abstractmethod
    def as_rule(self, near: Instant) -> "RuleZone":
        """What an installer would key into a terminal to match this zone around `near`."""

    def wall(self, instant: Instant) -> Wall:
        return wall_at(instant, self.offset_at(instant))

    def instant(self, wall: Wall) -> Instant:
        """A repeated wall time means its first occurrence, and a skipped one goes by the offset before the gap."""
        before = self.offset_at(instant_at(wall, DAY))
        if self.offset_at(instant_at(wall, before)) != before:
            after = self.offset_at(instant_at(wall, -DAY))
            if self.offset_at(instant_at(wall, after)) == after:
                return instant_at(wall, after)
        return instant_at(wall, before)

    def offset_for(self, wall: Wall) -> int:
        """The offset in force at the instant that `wall` means."""
        return self.offset_at(self.instant(wall))

    def changes(self, start: Instant, end: Instant) -> list[Instant]:
        """The instants between two others at which the offset changes."""
        found = []
        for low in range(int(float(start)), int(float(end)), 7 * DAY):
            high = min(low + 7 * DAY, int(float(end)))
            offset = self.offset_at(Instant(low))
            if offset != self.offset_at(Instant(high)):
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (middle, high) if self.offset_at(Instant(middle)) == offset else (low, middle)
                found.append(Instant(high))
        return found


@dataclass(frozen=True, slots=True)
class Change:
    """A yearly change of offset, read on the clock that is showing just before it."""

    month: int
    week: int  # 1 to 4, or LAST_WEEK; 0 makes `day` a day of the month
    day: int  # 0 is Sunday
    seconds: int

    def wall_in(self, year: int) -> Wall:
        first_weekday, days = calendar.monthrange(year, self.month)
        if self.week == 0:
            day = min(self.day, days)
        else:
            day = 1 + (self.day - first_weekday - 1) % 7 + 7 * (self.week - 1)
            day -= 7 * (day > days)
        return wall_of(year, self.month, day) + self.seconds

    @classmethod
    def at(cls, wall: Wall) -> "Change":
        digits = to_datetime(wall)
        is_last = digits.day + 7 > calendar.monthrange(digits.year, digits.month)[1]
        week = LAST_WEEK if is_last else (digits.day + 6) // 7
        return cls(digits.month, week, digits.isoweekday() % 7, int(wall) % DAY)

    def __str__(self) -> str:
        return f"M{self.month}.{self.week}.{self.day}/{_clock_text(self.seconds, 2)}"


@dataclass(frozen=True, slots=True)
class Summer:
    amount: int
    start: Change
    end: Change


@dataclass(frozen=True, slots=True)
class RuleZone(Zone):
    """A standard offset, with or without a yearly summer-time rule."""

    standard: int
    summer: Summer | None = None

    def offset_at(self, instant: Instant) -> int:
        if self.summer is None:
            return self.standard
        wall = wall_at(instant, self.standard)
        start, end = _summer_span(self.summer, to_datetime(wall).year)
        in_summer = start <= wall < end if start < end else not end <= wall < start
        return self.standard + self.summer.amount * in_summer

    def as_rule(self, near: Instant) -> "RuleZone":
        return self

    def posix(self) -> str:
        """The terminals' POSIX-like form: the sign is inverted, and the value after DST is the amount added."""
        text = f"CST{'-' if self.standard > 0 else '+'}{_clock_text(abs(self.standard), 1)}"
        if self.summer:
            text += f"DST{_clock_text(self.summer.amount, 2)},{self.summer.start},{self.summer.end}"
        return text

    def __str__(self) -> str:
        return self.posix() if self.summer else format_offset(self.standard)


@lru_cache(maxsize=256)
def _summer_span(summer: Summer, year: int) -> tuple[Wall, Wall]:
    return summer.start.wall_in(year), summer.end.wall_in(year) - summer.amount


def _clock_text(seconds: int, hour_width: int) -> str:
    return f"{seconds // HOUR:0{hour_width}}:{seconds % HOUR // 60:02}:{seconds % 60:02}"


def _clock_seconds(text: str) -> int:
    return sum(int(part) * unit for part, unit in zip(text.split(":"), (HOUR, 60, 1), strict=False))


@lru_cache(maxsize=256)
def parse_posix(text: str) -> RuleZone:
    match = _POSIX.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is not a terminal's zone; write it like CST-5:45:00")
    sign, size, amount, *rule = match.groups()
    standard = _checked(_clock_seconds(size) * (1 if sign == "-" else -1), text)
    if amount is None:
        return RuleZone(standard)
    start, end = (Change(int(m), int(w), int(d), _clock_seconds(at)) for m, w, d, at in (rule[:4], rule[4:]))
    if not (1 <= start.month <= 12 and 1 <= end.month <= 12 and _clock_seconds(amount) <= 2 * HOUR):
        raise ValueError(f"{text!r} has an impossible summer-time rule")
    return RuleZone(standard, Summer(_clock_seconds(amount), start, end))


@lru_cache(maxsize=4096)
def _offset_in(info: ZoneInfo, second: int) -> int:
    # From the digits, because under freezegun `utcoffset` cannot tell the two halves of a repeated hour apart.
    return int(wall_of(*datetime.fromtimestamp(second, info).timetuple()[:6])) - second


class NamedZone(Zone):
    """An IANA zone. It is read from the `tzdata` package, never from the host, so every machine agrees."""

    __slots__ = ("_info", "_rules", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self._rules: dict[Instant, RuleZone] = {}
        with resources.files("tzdata").joinpath("zoneinfo", *name.split("/")).open("rb") as file:
            self._info = ZoneInfo.from_file(file, name)

    def offset_at(self, instant: Instant) -> int:
        second = int(float(instant) // 1)
        day = second - second % DAY
        offset = _offset_in(self._info, day)
        return offset if offset == _offset_in(self._info, day + DAY) else _offset_in(self._info, second)

    def as_rule(self, near: Instant) -> RuleZone:
        if near not in self._rules:
            self._rules[near] = self._fit_rule(near)
        return self._rules[near]

    def _fit_rule(self, near: Instant) -> RuleZone:
        now = self.offset_at(near)
        changes = self.changes(near - 7 * DAY, near + 380 * DAY)[:2]
        if len(changes) == 2 and self.offset_at(changes[0] - 1) == self.offset_at(changes[1]):
            end, start = sorted(changes, key=self.offset_at)
            standard, daylight = self.offset_at(end), self.offset_at(start)
            summer = Summer(daylight - standard, Change.at(wall_at(start, standard)), Change.at(wall_at(end, daylight)))
            if (rule := RuleZone(standard, summer)).offset_at(near) == now:
                return rule
        return RuleZone(now)

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse_zone, (self.name,)


@cache
def zone_names() -> tuple[str, ...]:
    return tuple(sorted(resources.files("tzdata").joinpath("zones").read_text("ascii").split()))


@lru_cache(maxsize=1024)
def parse_zone(text: str) -> Zone:
    """An IANA name, an offset, or a terminal's POSIX-like form."""
    if text.startswith(("+", "-")):
        return RuleZone(parse_offset(text))
    if text in zone_names():
        return NamedZone(text)
    if text.startswith("CST"):
        return parse_posix(text)
    nearest = difflib.get_close_matches(text[:64], zone_names(), 1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else "use a name like Asia/Kathmandu or an offset like +05:45"
    raise ValueError(f"unknown zone {text!r}; {hint}")
