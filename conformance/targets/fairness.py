"""Scenarios on which a verdict would say nothing true about an outside program."""

from ...scenarios.fields import Bounds
from ...scenarios.script import Cue, Script
from ...stage.measures import MEASURES
from ...timebase.durations import format_duration
from ..ledger.checks import CLOCK_TOLERANCE

USUAL_POLL = 60  # what scenarios are written for, unless they set `connector.poll`
_POLLS_TO_ACT = 2
_TIME_TO_ANSWER = 30  # where every terminal pushes
_EVERYDAY = ("punch", "expect")
_BROUGHT_TO_ZERO = ("queued", "screen_error")


def _calls_for_action(name: str, wanted: object) -> bool:
    is_met_by_idling = isinstance(wanted, Bounds) and (0 in wanted) != (name in _BROUGHT_TO_ZERO)
    return MEASURES[name].needs != "reference" and not is_met_by_idling


def too_tight(script: Script, poll: float, *, time_runs: bool) -> str | None:
    """A program gets two polls to meet each expectation, unless it polls at the very times the scenario assumes."""
    if not time_runs and (script.scenario.connector.poll or USUAL_POLL) % poll == 0:
        return None
    is_polled = any(unit.simulator_type.polled for unit in script.units.values())
    needed = _POLLS_TO_ACT * poll if is_polled else _TIME_TO_ANSWER
    changes = [0.0]
    for cue in script.cues:
        if cue.action != "expect":
            changes += [cue.at, cue.at + (getattr(cue.value, "length", None) or 0)]
        elif any(_calls_for_action(*each) for each in cue.value.wanted().items()):
            allowed = cue.at - max((change for change in changes if change < cue.at), default=0)
            if allowed < needed:
                return (
                    f"the scenario expects a result within {format_duration(allowed)}, and the target is due"
                    f" {format_duration(needed)}" + " (two of its polls)" * is_polled
                )
    return None


def too_exact(script: Script, *, time_runs: bool) -> str | None:
    for expect in (cue.value for cue in script.cues if cue.action == "expect"):
        if expect.screen_error and expect.screen_error.high - expect.screen_error.low < CLOCK_TOLERANCE:
            return "the scenario expects a clock to be set to the second, and the target's own ticks while it works"
        if expect.days and time_runs:
            return "the scenario expects punches at exact seconds, which running time cannot promise"
    return None


def is_over_between_polls(script: Script, poll: float) -> bool:
    return script.scenario.duration < poll and any(cue.action not in _EVERYDAY for cue in script.cues)


def disturbs_platform(cue: Cue) -> bool:
    return "platform" in (cue.value, getattr(cue.value, "of", None))


def is_only_about_platform(script: Script) -> bool:
    disturbances = [cue for cue in script.cues if cue.action not in _EVERYDAY]
    return bool(disturbances) and all(map(disturbs_platform, disturbances))
