"""Times as ISAPI writes them: the screen's digits, and beside them an offset that may be wrong."""

import re
from datetime import datetime
from typing import NamedTuple

from ...timebase.moments import EARLIEST, LATEST, Wall, format_wall, from_datetime
from ...timebase.zones import format_offset, parse_offset
from ..errors import WireError
from .documents import dump_xml, load_xml, texts_of

_TIME = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(Z|[+-]\d\d:\d\d)?", re.ASCII)


class Stamp(NamedTuple):
    digits: Wall
    label: int | None = None


def format_time(digits: Wall, label: int | None) -> str:
    return format_wall(digits, "T") + ("" if label is None else format_offset(label))


def parse_time(text: str) -> Stamp:
    match = _TIME.fullmatch(text)
    if not match:
        raise WireError(f"{text[:40]!r} is not a time")
    try:
        return Stamp(from_datetime(datetime.fromisoformat(match[1])), parse_offset(match[2]) if match[2] else None)
    except ValueError as error:
        raise WireError(f"{text!r} is not a real time: {error}") from None


def parse_screen_time(text: str) -> Stamp:
    """A time that a screen can show. A search bound may lie further out."""
    stamp = parse_time(text)
    if not EARLIEST <= stamp.digits < LATEST:
        raise WireError(f"{text!r} is outside the years 1970 to 2199")
    return stamp


class TimeSettings(NamedTuple):
    """The `Time` document. A request may leave out the time or the zone."""

    ntp: bool
    local_time: str | None = None
    zone: str | None = None


def encode_time_settings(settings: TimeSettings) -> bytes:
    mode = "NTP" if settings.ntp else "manual"
    fields = {"timeMode": mode, "localTime": settings.local_time, "timeZone": settings.zone}
    return dump_xml("Time", {name: text for name, text in fields.items() if text is not None})


def time_settings_in(fields: dict[str, str]) -> TimeSettings:
    if fields.get("timeMode") not in ("NTP", "manual"):
        raise WireError("timeMode is neither NTP nor manual")
    return TimeSettings(fields["timeMode"] == "NTP", fields.get("localTime"), fields.get("timeZone"))


def decode_time_settings(body: bytes) -> TimeSettings:
    return time_settings_in(texts_of(load_xml(body)))
