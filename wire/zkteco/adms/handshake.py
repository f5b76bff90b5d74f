"""The options that a server gives a terminal when it first calls."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ....timebase.moments import HOUR, MINUTE
from ...errors import WireError
from .text import lines_of, number_of, pairs_of

FACTORY_OFFSET = 8 * HOUR
_GREETING = "GET OPTION FROM:"
_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)", re.ASCII)


def encode_zone(offset: int) -> int:
    """The `TimeZone` for an offset. One within an hour of UTC is rounded to the hour, as minutes cannot say it."""
    is_hours = abs(offset) <= HOUR + MINUTE or (offset % HOUR == 0 and abs(offset) < 12 * HOUR)
    return round(offset / (HOUR if is_hours else MINUTE))


def decode_zone(text: str) -> int:
    """Hours under 12, minutes over 60; anything else leaves the factory's zone."""
    value = number_of(text)
    if value is None or 12 <= abs(value) <= 60 or abs(value) > 15 * 60:
        return FACTORY_OFFSET
    return value * (HOUR if abs(value) < 12 else MINUTE)


@dataclass(frozen=True, slots=True)
class Options:
    """What the server said, read as a terminal reads it."""

    given: Mapping[str, str] = field(default_factory=dict)

    def _number(self, key: str, default: int, least: int, most: int) -> int:
        value = number_of(self.given.get(key, ""))
        return default if value is None else max(least, min(value, most))

    @property
    def error_delay(self) -> int:
        return self._number("ErrorDelay", 30, 1, HOUR)

    @property
    def poll_delay(self) -> int:
        return self._number("Delay", 10, 1, HOUR)

    @property
    def is_realtime(self) -> bool:
        return bool(self._number("Realtime", 1, 0, 1))

    @property
    def upload_interval(self) -> int:
        """Seconds; 0 is never."""
        return self._number("TransInterval", 1, 0, 24 * 60) * MINUTE

    @property
    def upload_times(self) -> list[int]:
        """Seconds after midnight."""
        times = _TIME_OF_DAY.findall(self.given.get("TransTimes", ""))
        return [int(hour) * HOUR + int(minute) * MINUTE for hour, minute in times[:10]]

    @property
    def offset(self) -> int:
        return decode_zone(self.given.get("TimeZone", ""))

    @property
    def stamp(self) -> int | None:
        return number_of(self.given.get("ATTLOGStamp", self.given.get("Stamp", "")))

    def wants(self, table: str) -> bool:
        """Whether `TransFlag` asks for ATTLOG, or for OPERLOG."""
        flag = self.given.get("TransFlag") or "11"
        place, word = (0, "attlog") if table == "ATTLOG" else (1, "oplog")
        return flag[place : place + 1] == "1" if flag.isdigit() else word in flag.lower().split()


def encode_options(serial: str, options: Mapping[str, object]) -> str:
    return f"{_GREETING} {serial}\n" + "".join(f"{key}={value}\n" for key, value in options.items())


def decode_options(body: bytes) -> Options:
    lines = lines_of(body)
    if not (lines and lines[0].lstrip().startswith(_GREETING)):
        raise WireError(f"the handshake's answer does not start with {_GREETING!r}")
    return Options(pairs_of(lines[1:]))
