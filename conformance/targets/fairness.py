"""Scenarios on which a verdict would say nothing true about an outside program."""

from ...scenarios.script import Cue, Script
from ...stage.measures import MEASURES
from ...timebase.durations import format_duration

USUAL_POLL = 60  # what scenarios are written for, unless they set `connector.poll`
_POLLS_TO_ACT = 2
_EVERYDAY = ("punch", "expect")


def _binds_any_target(cue: Cue) -> bool:
    return cue.action == "expect" and any(MEASURES[name].needs != "reference" for name in cue.value.wanted())


def too_tight(script: Script, poll: float) -> str | None:
    """A slower poller than the scenario was written for gets two polls before each expectation, or is not asked."""
    if poll <= (script.scenario.connector.poll or USUAL_POLL):
        return None
    changes = [0.0]
    for cue in script.cues:
        if cue.action != "expect":
            changes += [cue.at, cue.at + (getattr(cue.value, "length", None) or 0)]
        elif _binds_any_target(cue):
            allowed = cue.at - max((change for change in changes if change < cue.at), default=0)
            if allowed < _POLLS_TO_ACT * poll:
                return (
                    f"the scenario expects a result within {format_duration(allowed)},"
                    f" and the target polls every {format_duration(poll)}"
                )
    return None


def disturbs_platform(cue: Cue) -> bool:
    return "platform" in (cue.value, getattr(cue.value, "of", None))


def is_only_about_platform(script: Script) -> bool:
    disturbances = [cue for cue in script.cues if cue.action not in _EVERYDAY]
    return bool(disturbances) and all(map(disturbs_platform, disturbances))
