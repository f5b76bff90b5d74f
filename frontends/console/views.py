"""What the control API says about the stage. Each list comes a page at a time."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from ...simulators.log import Record
from ...stage.stage import Stage
from ...stage.station import Station
from ...timebase.moments import format_wall
from ...timebase.zones import format_offset
from .session import Session

_SHOWN = 20  # faults and errors


def state(session: Session) -> dict[str, Any]:
    stage, world = session.stage, session.world
    zone, now = stage.history.zone, world.now()
    faults = (span for span in stage.history.spans if span.end is None)
    return {
        "title": stage.script.scenario.title or stage.script.name,
        "zone": str(zone),
        "time": format_wall(zone.wall(now)),
        "offset": format_offset(zone.offset_at(now)),
        "elapsed": round(world.elapsed(), 3),
        "speed": world.speed,
        "terminals": len(stage.stations),
        "steps": len(session.played),
        "faults": [
            {"of": span.of, "why": span.why, "since": format_wall(zone.wall(span.start))}
            for span in islice(faults, _SHOWN)
        ],
        "errors": session.errors[-_SHOWN:],
    }


def _condition(station: Station) -> str:
    if station.is_off:
        return "off"
    return "cut off" if station.link.is_down else "up" if station.terminal.enabled else "disabled"


def terminal(station: Station) -> dict[str, Any]:
    unit, clock = station.unit, station.terminal.clock
    return {
        "name": unit.name,
        "kind": unit.kind,
        "serial": unit.serial,
        "address": station.address and str(station.address),
        "push_to": station.push_address and str(station.push_address),
        "condition": _condition(station),
        "screen": format_wall(clock.screen()),
        "screen_error": station.screen_error(),
        "offset": format_offset(clock.offset()),
        "mode": "ntp" if clock.ntp else "manual",
        "records": len(station.terminal.log.records),
        "queued": station.simulator.queued() if unit.pushes else None,
        "contacts": station.facts.contacts,
    }


def terminals(stage: Stage, search: str, rows: slice) -> dict[str, Any]:
    search = search.casefold()
    found = [
        station
        for name, station in stage.stations.items()
        if search in name.casefold() or search in station.unit.kind or search in station.unit.serial.casefold()
    ]
    return {"total": len(found), "terminals": list(map(terminal, found[rows]))}


def _record(station: Station, record: Record) -> dict[str, Any]:
    user = station.terminal.users.get(record.user)
    return {
        "number": record.number,
        "screen": format_wall(record.stamp),
        "event": record.event,
        "user": record.user,
        "name": user.name if user else "",
        "direction": record.direction,
        "method": record.method,
    }


def log(station: Station, rows: slice) -> dict[str, Any]:
    """Newest first."""
    records = station.terminal.log.records
    page = islice(reversed(records), rows.start, rows.stop)
    return {"total": len(records), "records": [_record(station, record) for record in page]}


def wire(stage: Stage, after: int, link: str | None, limit: int, mask: Callable[[str], str]) -> dict[str, Any]:
    """Newest first. Only the frames on this page are decoded."""
    wanted = ((number, each) for number, each in stage.wire_log.newest(after) if link in (None, each.link))
    frames = ((number, captured.frame()) for number, captured in islice(wanted, limit))
    return {
        "last": stage.wire_log.count,
        "frames": [
            {
                "number": number,
                "time": format_wall(stage.history.zone.wall(frame.at)),
                "link": frame.link,
                "inbound": frame.inbound,
                "text": mask(frame.text),
            }
            for number, frame in frames
        ],
    }
