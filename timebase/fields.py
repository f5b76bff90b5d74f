"""Times as fields of the models that files and messages are read into."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, PlainValidator, WithJsonSchema

from .durations import format_duration, parse_duration
from .moments import EARLIEST, HOUR, LATEST, MINUTE, Wall, format_wall, parse_wall
from .zones import Zone, parse_zone


def from_text(parse: Callable[[str], Any], *ready: type) -> PlainValidator:
    """Parses text, and lets through a value of a `ready` type, which only code can supply."""

    def validate(value: object) -> Any:
        if isinstance(value, str):
            return parse(value)
        if isinstance(value, ready):
            return value
        raise ValueError(f"expected a single value as text, not {type(value).__name__}")

    return PlainValidator(validate)


def text_schema(*examples: str) -> WithJsonSchema:
    return WithJsonSchema({"type": ["string", "number"], "examples": list(examples)})


def _positive(seconds: float) -> float:
    if seconds <= 0:
        raise ValueError("must be longer than zero")
    return seconds


def _not_negative(seconds: float) -> float:
    if seconds < 0:
        raise ValueError("cannot be negative")
    return seconds


def _plausible(wall: Wall) -> Wall:
    if not EARLIEST <= wall < LATEST:
        raise ValueError("must lie in the years 1970 to 2199")
    return wall


# A before-validator, because a plain one would silently discard the limits that a field puts on the number.
Shift = Annotated[
    float,
    BeforeValidator(lambda value: parse_duration(value) if isinstance(value, str) else value),
    PlainSerializer(format_duration),
    text_schema("-7m", "2h15m"),
]
Delay = Annotated[Shift, AfterValidator(_not_negative), text_schema("0s", "20m")]
Duration = Annotated[Shift, AfterValidator(_positive), text_schema("90s", "18d")]
WallField = Annotated[
    Wall,
    from_text(parse_wall, int),
    AfterValidator(_plausible),
    PlainSerializer(lambda wall: format_wall(wall)),
    text_schema("2026-10-29 11:30"),
]
ZoneField = Annotated[Zone, from_text(parse_zone, Zone), PlainSerializer(str), text_schema("Asia/Kathmandu", "+05:45")]


def _parse_time_of_day(text: str) -> int:
    match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", text, re.ASCII)
    if not match:
        raise ValueError(f"{text!r} is not a time of day; write it like 09:00")
    return int(match[1]) * HOUR + int(match[2]) * MINUTE + int(match[3] or 0)


TimeOfDay = Annotated[
    int,
    from_text(_parse_time_of_day, int),
    PlainSerializer(lambda seconds: f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}:{seconds % MINUTE:02}"),
    text_schema("09:00"),
]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
