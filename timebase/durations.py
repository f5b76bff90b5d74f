"""Lengths of time, in seconds, as people write them."""

import difflib
import re

from .moments import DAY, HOUR, MINUTE

_UNITS = {"y": 365 * DAY, "w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "min": MINUTE, "s": 1, "ms": 0.001}
_PART = re.compile(r"(\d{1,12}(?:\.\d{1,6})?) *([A-Za-z]+) *", re.ASCII)
_DURATION = re.compile(rf"([+-]?)((?:{_PART.pattern}){{1,8}})", re.ASCII)
LONGEST = 100 * 365 * DAY


def parse_duration(text: str) -> float:
    text = text.strip()
    if text == "0":
        return 0
    match = _DURATION.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is not a length of time; write it like 90s, 20m, 2h15m or -3d")
    seconds = 0.0
    for amount, unit in _PART.findall(match[2]):
        if unit not in _UNITS:
            nearest = difflib.get_close_matches(unit.lower(), _UNITS, 1, 0.3)
            hint = f"did you mean {nearest[0]!r}? " if nearest else ""
            raise ValueError(f"unknown unit {unit!r} in {text!r}; {hint}(units: {', '.join(_UNITS)})")
        seconds += float(amount) * _UNITS[unit]
    if seconds > LONGEST:
        raise ValueError(f"{text!r} is over the limit of 100 years")
    return -seconds if match[1] == "-" else seconds


def _parts(seconds: float) -> list[tuple[float, str]]:
    parts: list[tuple[float, str]] = []
    rest = round(abs(seconds), 3)
    for unit in "dhm":
        amount, rest = divmod(rest, _UNITS[unit])
        if amount:
            parts.append((amount, unit))
    return [*parts, (round(rest, 3), "s")] if rest or not parts else parts


def format_duration(seconds: float) -> str:
    """The form that `parse_duration` reads: -2h15m."""
    return "-" * (seconds < 0) + "".join(f"{amount:g}{unit}" for amount, unit in _parts(seconds))


def spell_duration(seconds: float) -> str:
    """The size of a duration for a sentence: 2 h 15 min."""
    return " ".join(f"{amount:g} {'min' if unit == 'm' else unit}" for amount, unit in _parts(round(seconds)))


def spell_clock_error(seconds: float) -> str:
    """How far a clock is off: 7 min fast."""
    return f"{spell_duration(seconds)} {'fast' if seconds > 0 else 'slow'}"
