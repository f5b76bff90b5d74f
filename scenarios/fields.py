"""Kinds of value that occur throughout the scenario language."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PlainSerializer

from ..timebase.durations import parse_duration
from ..timebase.fields import from_text, text_schema

PUNCH_LIMIT = 1_000_000
TERMINAL_LIMIT = 20_000

Ability = Literal["sets-clocks", "commands", "heartbeat", "platform-api", "backlog", "udp", "reference"]


def _printable(text: str) -> str:
    if not text.isprintable() or text != text.strip():
        raise ValueError(f"{text!r} has control characters, or spaces at its ends")
    return text


Name = Annotated[str, Field(min_length=1, max_length=64), AfterValidator(_printable)]
UserId = Annotated[str, Field(min_length=1, max_length=32), AfterValidator(_printable)]
Count = Annotated[int, Field(ge=1, le=PUNCH_LIMIT)]


@dataclass(frozen=True)
class Bounds:
    """What an expectation allows: `3`, `at most 30s`, `at least 1` or `2 to 5`."""

    text: str
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return self.text

    @classmethod
    def parse(cls, text: str) -> "Bounds":
        def amount(part: str) -> float:
            return int(part) if re.fullmatch(r"\d{1,12}", part.strip(), re.ASCII) else parse_duration(part)

        try:
            if text.startswith("at most "):
                return cls(text, -float("inf"), amount(text.removeprefix("at most ")))
            if text.startswith("at least "):
                return cls(text, amount(text.removeprefix("at least ")), float("inf"))
            low, _, high = text.partition(" to ")
            return cls(text, amount(low), amount(high or low))
        except ValueError:
            raise ValueError(f"{text!r} is not an amount; write it like 3, at most 30s, at least 1 or 2 to 5") from None


BoundsField = Annotated[
    Bounds, from_text(Bounds.parse, Bounds), PlainSerializer(str), text_schema("3", "at most 30s", "2 to 5")
]
