"""A terminal as one might find it in an office: staff enrolled, and a week of their punches in its log."""

from typing import Any

from ..timebase.moments import HOUR, MINUTE, Instant, Wall
from ..timebase.zones import Zone
from .model import Scenario
from .script import Script, build_script
from .terminals import ClockSpec, HistoryRow, TerminalSpec
from .workdays import Workdays

TERMINAL = "gate"
_STAFF = {
    "101": "Asha Rai",
    "102": "Tom Berg",
    "103": "Mei Lin",
    "104": "Omar Ali",
    "105": "Ana Cruz",
    "106": "Ravi Das",
    "107": "Ida Holm",
    "108": "Kofi Obi",
}
_DAYS_BEFORE = 7


def _week_of_punches(office: Zone, now: Wall, clock: ClockSpec) -> list[HistoryRow]:
    """Stamped by a clock that has been as wrong all week as it is now."""

    def screen(wall: Wall) -> Wall:
        return (clock.zone or office).wall(office.instant(wall)) if clock.mode == "ntp" else wall + round(clock.skew)

    days = Workdays.model_construct(
        users=list(_STAFF), arrive=9 * HOUR, leave=17 * HOUR + 30 * MINUTE, spread=25 * MINUTE, days_before=_DAYS_BEFORE
    )
    return [
        HistoryRow.model_validate(
            {"user": user, "time": screen(wall), "direction": direction}
            | ({"made": wall} if screen(wall) != wall else {})
        )
        for wall, user, direction in sorted(days.punches(TERMINAL, now, now))
    ]


def lifelike_script(office: Zone, now: Instant, terminal: dict[str, Any]) -> Script:
    """`terminal` is written as in a scenario file. Raises what `build_script` and the models raise."""
    start = office.wall(now)
    spec = TerminalSpec.model_validate(terminal | {"users": _STAFF})
    spec = spec.model_copy(update={"history": _week_of_punches(office, start, spec.clock)})
    # Unchecked, since building the checker of the whole language would put off the first answer.
    scenario = Scenario.model_construct(zone=office, start=start, duration=HOUR, terminals={TERMINAL: spec})
    return build_script(str(spec.kind), scenario)
