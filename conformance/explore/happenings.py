"""Strategies for what happens in a generated scenario."""

from collections.abc import Collection, Sequence
from typing import Any, get_args

from hypothesis import strategies as st

from ...scenarios.faults import possible_mishaps
from ...scenarios.model import Scenario
from ...scenarios.script import build_script
from ...scenarios.units import Unit
from ...simulators.log import Noise
from ...timebase.durations import format_duration, parse_duration
from ...timebase.moments import HOUR, MINUTE
from ...wire.punches import Kind, Method
from .offices import SKEWS, Data, keys, offices, terminals

_GAPS = [0, 10, 60, 1, 25, 50, 130, 0.5, 300, 16 * MINUTE]  # seconds from one step to the next, simplest first
_LENGTHS = st.sampled_from(["5m", "30s", "61s", "25m"])
_LONG = [26 * HOUR, 72 * HOUR]
_TAIL = 2 * MINUTE


def _at_terminal(name: str) -> dict[str, st.SearchStrategy[Any]]:
    here = {"terminal": st.just(name)}
    users = st.sampled_from(["1", "2", "007"])
    return {
        "punch": keys(
            here | {"user": users},
            direction=st.sampled_from(["in", "out"]),
            method=st.sampled_from(get_args(Method)),
            count=st.sampled_from([1, 2, 3, 5, 35]),
            every=st.sampled_from(["0s", "300ms", "20s"]),
            users=st.sampled_from([2, 35]),
            photo=st.sampled_from(["none", "good", "corrupt", "oversized"]),
        ),
        "set_clock": keys(here | {"skew": st.sampled_from(SKEWS)}),
        "wipe": keys(here),
        "power_cut": keys(here, clock_lost=st.just(False), **{"for": _LENGTHS}),
        "noise": keys(here | {"kind": st.sampled_from(get_args(Noise))}, user=users),
    }


_FAULT_DETAILS: dict[str, Data] = {
    "delay": {"for": st.sampled_from(["2s", "9s", "15s"])},
    "cut": {"after": st.sampled_from([3, 40, 200])},
    "wrong_date": {"by": st.sampled_from(["4m", "-4m", "2d"])},
    "punch": {"user": st.just("9"), "when": st.sampled_from(["request", "answer"])},
}


def _faults(of: str, unit: Unit | None, abilities: Collection[str]) -> st.SearchStrategy[Data]:
    mishaps = [do for do in possible_mishaps(unit) if "reference" in abilities or not do.startswith("crash")]
    counts = {"request": st.just("log"), "nth": st.integers(1, 6), "times": st.integers(1, 3)}
    return st.sampled_from(mishaps).flatmap(
        lambda do: keys({"of": st.just(of), "do": st.just(do)} | _FAULT_DETAILS.get(do, {}), **counts)
    )


def _happenings(site: dict[str, Unit], abilities: Collection[str]) -> st.SearchStrategy[Data]:
    """Only what the target can be judged on."""
    parties = st.sampled_from(["platform", *site, "connector"])
    choices = [pair for name in site for pair in _at_terminal(name).items()]
    choices += [pair for pair in choices if pair[0] == "punch"] * 4 + [
        pair for pair in choices if pair[0] == "set_clock"
    ]
    choices += [
        *[("outage", keys({"of": parties, "for": _LENGTHS}, silent=st.just(True)))] * 2,
        ("restart", st.sampled_from(["connector", "platform"])),
        ("set_pc", keys({"skew": st.sampled_from(SKEWS)})),
        *(("fault", _faults(name, unit, abilities)) for name, unit in site.items()),
    ]
    if "platform-api" in abilities:
        choices.append(("wrong_password", keys({"of": st.just("platform"), "for": _LENGTHS})))
        choices.append(("fault", _faults("platform", None, abilities)))
    polled = [name for name, unit in site.items() if unit.simulator_type.polled]
    if "commands" in abilities and polled:
        buttons = st.sampled_from([{"rewind": "default"}, {"rewind": "1h"}, {"backfill": "3d"}])
        choices.append(
            ("command", st.builds(lambda name, button: {"terminal": name} | button, st.sampled_from(polled), buttons))
        )
    if "reference" in abilities:
        points = keys(
            {"of": st.sampled_from(["connector", "platform"])}, when=st.just("before_commit"), nth=st.integers(1, 4)
        )
        choices.append(("crash", points))
    return st.sampled_from(choices).flatmap(lambda choice: choice[1].map(lambda value: {choice[0]: value}))


def end_of(step: Data) -> float:
    """When a step is over, with its run of punches or its outage."""
    value = next((each for each in step.values() if isinstance(each, dict)), {})
    run = (value.get("count", 1) - 1) * parse_duration(value.get("every", "1s"))
    return parse_duration(step["at"]) + max(run, parse_duration(value.get("for", "0s")))


def with_duration(scenario: Data) -> Data:
    end = max(map(end_of, scenario["steps"]), default=0) + _TAIL
    return scenario | {"duration": format_duration(end // MINUTE * MINUTE)}


@st.composite
def scenarios(draw: st.DrawFn, kinds: Sequence[Kind], abilities: Collection[str]) -> Data:
    scenario = draw(offices()) | {"duration": ""} | draw(keys(pc=keys({"skew": st.sampled_from(SKEWS)})))
    site = {"gate": draw(terminals(kinds))}
    if draw(st.integers(0, 5)) == 5:
        site["dock"] = draw(terminals(kinds))
    empty = Scenario.model_validate(scenario | {"terminals": site, "duration": "1m"})
    happenings = _happenings(build_script("", empty).units, abilities)
    last = keys({"punch": _at_terminal("gate")["punch"]})
    timed = st.lists(st.tuples(st.sampled_from(_GAPS), happenings), min_size=1, max_size=14)
    at, steps = 0.0, []
    for gap, happening in [*draw(timed), (draw(st.sampled_from(_GAPS)), draw(last))]:
        at += gap
        steps.append({"at": format_duration(at)} | happening)
    if draw(st.integers(0, 19)) == 19:  # days away, with the steps above happening meanwhile
        away = {"of": "connector", "for": format_duration(draw(st.sampled_from(_LONG)))}
        steps.insert(0, {"at": draw(st.sampled_from(["0s", steps[0]["at"]])), "outage": away})
    return with_duration(scenario | {"terminals": site, "steps": steps})
