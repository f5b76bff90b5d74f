"""A log whose rows have their true times, as a scenario."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, cast

from ...simulators.kinds import simulator_type
from ...simulators.screen import TerminalClock
from ...timebase.clock import Clock
from ...timebase.durations import format_duration
from ...timebase.moments import HOUR, MINUTE, Instant, format_wall
from ...timebase.zones import RuleZone, Zone
from ...wire.punches import Kind
from ..yaml_file import dump
from .oddities import counted
from .reading import Row
from .timeline import Placed

_LEAD_IN = 15 * MINUTE  # so that the connector's first read comes before the first punch
_POLLS = (MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR)
_MOST_POLLS = 3000
_MOST_ROWS_READ = 5_000_000  # each read of a ZKTeco carries its whole log
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def span_of(past: Sequence[Placed], replayed: Sequence[Placed], zone: Zone) -> tuple[Instant, float]:
    """The scenario's start and duration."""
    if replayed:
        wall = zone.wall(replayed[0].made - _LEAD_IN)
        wall -= int(wall) % _LEAD_IN
    else:
        wall = zone.wall(past[-1].made)
        wall += HOUR - int(wall) % HOUR
    if past and zone.instant(wall) < past[-1].made:
        wall = zone.wall(past[-1].made)
    start = zone.instant(wall)
    return start, ((replayed[-1].made - start) // MINUTE + 1) * MINUTE if replayed else HOUR


def poll_for(duration: float, kind: Kind, rows: int) -> int:
    """How often the reference connector polls, so that a long replay still takes seconds."""
    most = min(_MOST_POLLS, _MOST_ROWS_READ / rows) if kind == "zkteco" else _MOST_POLLS
    return next((poll for poll in _POLLS if duration / poll <= most), _POLLS[-1])


def scenario_text(past: Sequence[Placed], replayed: Sequence[Placed], zone: Zone, kind: Kind, source: str) -> str:
    start, duration = span_of(past, replayed, zone)
    skew = past[-1].skew if past else 0
    rows = len(past) + len(replayed)
    believed = _terminal_zone(replayed, zone, start)
    clock = {"zone": believed != zone.as_rule(start) and str(believed), "skew": skew and format_duration(skew)}
    terminal = {
        "kind": kind,
        "clock": _given(clock),
        "capacity": 2 * rows > simulator_type(kind).usual_capacity and 4 * rows,  # nothing may be overwritten
    }
    poll = poll_for(duration, kind, rows)
    data = {
        "format": 1,
        "title": f"Imported from a site's {source}",
        "about": f"The log holds {counted(len(past), 'row')} at the start, and the steps add {len(replayed):,}.",
        "zone": str(zone),
        "start": format_wall(zone.wall(start)),
        "duration": format_duration(duration),
        "all_excused": not replayed,
        "connector": poll > MINUTE and dict.fromkeys(("poll", "heartbeat"), format_duration(poll)),
    }
    lines = ["terminals:", "  gate:", *(f"    {key}: {_flow(value)}" for key, value in _given(terminal).items())]
    if past:
        lines += ["    history:", *(f"      - {_flow(_history_row(each, zone))}" for each in past)]
    if replayed:
        steps = _steps(replayed, zone, simulator_type(kind).nearest_zone(believed), start, skew)
        lines += ["steps:", *(f"  - {_flow(step)}" for step in steps)]
    return dump(_given(data)) + "\n".join(lines) + "\n"


def _terminal_zone(replayed: Sequence[Placed], zone: Zone, start: Instant) -> RuleZone:
    """A stamp in the hour that spring skips shows a terminal that does not follow summer time."""
    rule = zone.as_rule(start)
    if rule.summer and any(rule.wall(rule.instant(row.stamp)) != row.stamp for row, *_ in replayed):
        return RuleZone(zone.offset_at(start))
    return rule


def _flow(value: object) -> str:
    """A row as one line of YAML. For tens of thousands of them, `dump` would take longer than all the rest."""
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key}: {_flow(each)}" for key, each in value.items()]) + "}"
    text = str(value)
    return text if text.isalnum() else _quoted(text)


def _given(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value}


def _manner(row: Row) -> dict[str, str]:
    manner = {"direction": row.direction, "method": row.method}
    return {key: value for key, value in manner.items() if value not in ("none", "finger")}


def _history_row(each: Placed, zone: Zone) -> dict[str, Any]:
    row = each.row
    data: dict[str, Any] = {"user": row.user, "time": format_wall(row.stamp)}
    if each.skew:
        data["made"] = format_wall(zone.wall(each.made))
    return data | ({"garbled": "true"} if row.garbled else _manner(row))


class _Moment:
    """As much of a clock as a terminal's own needs."""

    def __init__(self, at: Instant) -> None:
        self.at = at

    def now(self) -> Instant:
        return self.at


def _steps(
    replayed: Sequence[Placed], zone: Zone, believed: RuleZone, start: Instant, skew: int
) -> Iterator[dict[str, Any]]:
    """Follows the terminal's clock as the run will, and sets it wherever it would not show a row's stamp."""
    moment = _Moment(start)
    clock = TerminalClock(cast(Clock, moment), believed)
    clock.set_screen(zone.wall(start) + skew)
    for row, moment.at, is_off in replayed:
        wall = zone.wall(moment.at)
        at = format_wall(wall) if zone.instant(wall) == moment.at else format_duration(moment.at - start)
        if row.garbled:
            yield {"at": at, "noise": {"kind": "garbled", "user": row.user}}
            continue
        if clock.screen() != row.stamp:
            clock.set_screen(row.stamp)
            yield {"at": at, "set_clock": {"to": format_wall(row.stamp)} if is_off else {"skew": "0s"}}
        yield {"at": at, "punch": {"user": row.user} | _manner(row)}
