"""ZKTeco's packed wall time, in which every month has 31 days."""

from functools import lru_cache

from ...timebase.moments import DAY, Wall, midnight, to_datetime, wall_of


def pack_date(year: int, month: int, day: int) -> int:
    return ((year % 100) * 372 + (month - 1) * 31 + day - 1) * DAY


@lru_cache(maxsize=4096)
def _pack_day(start: Wall) -> int:
    digits = to_datetime(start)
    return pack_date(digits.year, digits.month, digits.day)


def encode_time(wall: Wall) -> int:
    return _pack_day(midnight(wall)) + int(wall) % DAY


@lru_cache(maxsize=4096)
def _unpack_day(days: int) -> Wall | None:
    try:
        return wall_of(2000 + days // 372, days % 372 // 31 + 1, days % 31 + 1)
    except ValueError:
        return None


def decode_time(value: int) -> Wall | None:
    """None for a date such as 30 February."""
    start = _unpack_day(value // DAY)
    return None if start is None else start + value % DAY


def event_time(wall: Wall) -> bytes:
    digits = to_datetime(wall)
    return bytes((digits.year % 100, digits.month, digits.day, digits.hour, digits.minute, digits.second))
