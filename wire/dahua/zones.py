"""A terminal's zone: an index into a fixed table, and a summer-time rule that is always one hour."""

from collections.abc import Mapping
from dataclasses import replace

from ...timebase.moments import DAY, HOUR, MINUTE
from ...timebase.zones import LAST_WEEK, Change, RuleZone, Summer
from ..errors import WireError
from .cgi import number

_HOURS = (
    *(0, 1, 2, 3, 3.5, 4, 4.5, 5, 5.5, 5.75, 6, 6.5, 7, 8, 9, 9.5, 10, 11, 12, 13),
    *(-1, -2, -3, -3.5, -4, -5, -6, -7, -8, -9, -10, -11, -12),
    *(-4.5, 10.5, 14, -9.5, 8.5, 8.75, 12.75),
)
OFFSETS = tuple(int(hours * HOUR) for hours in _HOURS)  # by `NTP.TimeZone`


def nearest_zone(zone: RuleZone) -> RuleZone:
    """A rule for any other amount than an hour is left out."""
    standard = min(OFFSETS, key=lambda offset: abs(offset - zone.standard))
    if zone.summer is None or zone.summer.amount != HOUR:
        return RuleZone(standard)
    start, end = (
        replace(change, seconds=min(change.seconds, DAY - 1) // MINUTE * MINUTE)
        for change in (zone.summer.start, zone.summer.end)
    )
    return RuleZone(standard, Summer(HOUR, start, end))


def encode_zone(zone: RuleZone) -> dict[str, str]:
    """The settings for a zone that `nearest_zone` gave."""
    settings = {"NTP.TimeZone": str(OFFSETS.index(zone.standard)), "Locales.DSTEnable": encode_flag(bool(zone.summer))}
    if zone.summer:
        settings |= encode_change("DSTStart", zone.summer.start) | encode_change("DSTEnd", zone.summer.end)
    return settings


def encode_flag(on: bool) -> str:
    return "true" if on else "false"


def decode_flag(settings: Mapping[str, str], key: str) -> bool:
    if settings.get(key) not in ("true", "false"):
        raise WireError(f"{key} is neither true nor false")
    return settings[key] == "true"


def encode_change(name: str, change: Change) -> dict[str, str]:
    hour, minute = divmod(change.seconds // MINUTE, 60)
    week = -1 if change.week == LAST_WEEK else change.week
    fields = {"Day": change.day, "Hour": hour, "Minute": minute, "Month": change.month, "Week": week}
    return {f"Locales.{name}.{field}": str(value) for field, value in fields.items()}


def _decode_change(settings: Mapping[str, str], name: str) -> Change:
    day, hour, minute, month = (
        number(settings, f"Locales.{name}.{field}") for field in ("Day", "Hour", "Minute", "Month")
    )
    week = number(settings, f"Locales.{name}.Week", least=-1)
    if not (1 <= month <= 12 and week <= 4 and hour < 24 and minute < 60 and (day <= 6 if week else 1 <= day <= 31)):
        raise WireError(f"Locales.{name} is no day and time of the year")
    return Change(month, LAST_WEEK if week == -1 else week, day, hour * HOUR + minute * MINUTE)


def decode_zone(settings: Mapping[str, str]) -> RuleZone:
    index = number(settings, "NTP.TimeZone")
    if index >= len(OFFSETS):
        raise WireError(f"NTP.TimeZone is {index}, which is not in the table of zones")
    if not decode_flag(settings, "Locales.DSTEnable"):
        return RuleZone(OFFSETS[index])
    start, end = _decode_change(settings, "DSTStart"), _decode_change(settings, "DSTEnd")
    return RuleZone(OFFSETS[index], Summer(HOUR, start, end))
