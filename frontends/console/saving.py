"""Writes a session down as a scenario that makes the same punches."""

import math
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from ...scenarios.model import DURATION_LIMIT
from ...scenarios.profiles import bundled_profiles
from ...scenarios.script import Cue, Script
from ...scenarios.terminals import HistoryRow
from ...scenarios.units import PastPunch, Unit
from ...timebase.durations import format_duration
from ...timebase.moments import MINUTE
from .session import Session

_REWRITTEN = {"format", "title", "about", "tags", "duration", "kinds", "connector", "terminals", "workdays", "steps"}
_ONE_OF_A_RUN = {"count", "every", "users"}


def _keys(model: BaseModel, without: set[str] | None = None) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True, exclude=without)


def step_of(cue: Cue) -> dict[str, Any]:
    value = cue.value
    if isinstance(value, BaseModel):
        value = _keys(value, _ONE_OF_A_RUN if cue.action == "punch" else None)
    return {"at": format_duration(cue.at), cue.action: value}


def _terminal(unit: Unit, without: set[str]) -> dict[str, Any]:
    """It must load from any folder, and play beside the `serve` that it came from."""
    keys = {"kind": unit.kind} | _keys(unit.spec, {"port", "push_to", *without})
    if unit.spec.push_to and unit.simulator_type.polled:
        keys["pushes"] = True
    if getattr(unit.firmware, "follows_date", False):  # any server that it dials would set its clock
        keys["firmware"] = _keys(unit.firmware) | {"follows_date": False}
    elif unit.spec.firmware and not (isinstance(unit.spec.firmware, str) and unit.spec.firmware in bundled_profiles()):
        keys["firmware"] = _keys(unit.firmware)
    return keys


def _history_row(punch: PastPunch) -> dict[str, Any]:
    keys = punch._asdict() | {"time": punch.stamp, "made": None if punch.made == punch.stamp else punch.made}
    del keys["stamp"]
    return HistoryRow.model_validate(keys).model_dump(mode="json", exclude_defaults=True)


def _terminals(script: Script) -> Iterator[tuple[str, dict[str, Any]]]:
    for fleet, units in script.fleets.items():
        spec = units[0].spec
        stated = len(spec.history) + (spec.older.punches if spec.older else 0)
        if all(len(unit.history) == stated for unit in units):
            yield fleet, _terminal(units[0], set())
            continue
        for unit in units:  # workdays gave each a history of its own
            keys = _terminal(unit, {"count", "older", "history"}) | ({"serial": unit.serial} if spec.serial else {})
            yield unit.name, keys | {"history": list(map(_history_row, unit.history))}


def saved_scenario(session: Session) -> dict[str, Any]:
    """The steps are those that have been played, one by one: workdays, runs and fleets are spelt out."""
    script, scenario = session.stage.script, session.stage.script.scenario
    duration = min((math.floor(session.world.elapsed() / MINUTE) + 1) * MINUTE, DURATION_LIMIT)
    return {
        "format": 1,
        "title": f"Saved from the console: {scenario.title or script.name}",
        **_keys(scenario, _REWRITTEN | {"proves"}),
        "duration": format_duration(duration),
        # A connector that set the clocks would change the screens of the punches that follow.
        "connector": _keys(scenario.connector, {"correct_zones"}) | {"set_clocks": False},
        "terminals": dict(_terminals(script)),
        "steps": [step_of(cue) for cue in session.played if cue.at <= duration],
    }
