"""Moves a scenario to the present, for a program that can only have the host's clock."""

from dataclasses import replace

from ...scenarios.script import Cue, Script
from ...scenarios.units import PastPunch
from ...timebase.moments import DAY, Instant, Wall

_NEAR = 365 * DAY  # a date further off than this, such as the year 2000, is meant as it is written


def immovable(script: Script, now: Instant) -> str | None:
    """Why the scenario would not be the same one if it started now."""
    scenario = script.scenario
    if scenario.pc.skew or any(cue.action == "set_pc" for cue in script.cues):
        return "the scenario sets the PC's clock"
    length = scenario.duration + scenario.settle
    for zone in (scenario.zone, *(unit.zone for unit in script.units.values())):
        if len({zone.offset_at(moment) for moment in (script.start, script.start + length, now, now + length)}) > 1:
            return "the scenario depends on summer time"
    return None


def moved_to(script: Script, now: Instant) -> Script:
    scenario = script.scenario
    start = scenario.zone.wall(now)

    def move(wall: Wall) -> Wall:
        return wall + (start - scenario.start) if wall > scenario.start - _NEAR else wall

    def move_punch(punch: PastPunch) -> PastPunch:
        return punch._replace(stamp=move(punch.stamp), made=None if punch.made is None else move(punch.made))

    def move_cue(cue: Cue) -> Cue:
        if cue.action == "set_clock" and cue.value.to is not None:
            return cue._replace(value=cue.value.model_copy(update={"to": move(cue.value.to)}))
        return cue

    units = {name: replace(unit, history=list(map(move_punch, unit.history))) for name, unit in script.units.items()}
    return replace(
        script,
        scenario=scenario.model_copy(update={"start": start}),
        units=units,
        fleets={name: [units[unit.name] for unit in fleet] for name, fleet in script.fleets.items()},
        cues=list(map(move_cue, script.cues)),
    )
