"""Strategies for what happens in a generated scenario."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple, get_args

from hypothesis import strategies as st

from ...scenarios.faults import possible_mishaps
from ...scenarios.model import Scenario
from ...scenarios.script import build_script
from ...simulators.kinds import simulator_type
from ...simulators.log import Noise
from ...timebase.durations import format_duration, parse_duration
from ...timebase.moments import HOUR, MINUTE
from ...wire.punches import Kind, Method
from .offices import SKEWS, Data, keys, offices, terminals

_GAPS = [0, 10, 60, 1, 25, 50, 130, 0.5, 300, 16 * MINUTE]  # seconds from one step to the next, simplest first
_LENGTHS = st.sampled_from(["5m", "30s", "61s", "25m"])
_LONG = [26 * HOUR, 72 * HOUR]
_USUAL_SUSPECTS = ["set_clock"] * 4 + ["wipe", "wipe", "outage", "fault"]
_TAIL = 2 * MINUTE


def _at_terminal(names: st.SearchStrategy[str]) -> dict[str, st.SearchStrategy[Any]]:
    here = {"terminal": names}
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


class _Member(NamedTuple):
    """All that the choice of steps needs to know about a terminal."""

    name: str
    kind: Kind
    udp: bool


def _faults(member: _Member | None, abilities: Collection[str]) -> st.SearchStrategy[Data]:
    unit = None
    if member:
        spec = {"kind": member.kind, "firmware": {"transports": "udp"} if member.udp else {}}
        office = {"zone": "UTC", "start": "2026-01-01", "duration": "1m", "terminals": {member.name: spec}}
        unit = build_script("", Scenario.model_validate(office)).units[member.name]
    of = st.just(member.name if member else "platform")
    counts = {"request": st.just("log"), "nth": st.integers(1, 6), "times": st.integers(1, 3)}
    mishaps = [do for do in possible_mishaps(unit) if "reference" in abilities or not do.startswith("crash")]
    return st.one_of([keys({"of": of, "do": st.just(do)} | _FAULT_DETAILS.get(do, {}), **counts) for do in mishaps])


@cache
def _happenings(site: tuple[_Member, ...], abilities: frozenset[str]) -> dict[str, st.SearchStrategy[Any]]:
    """By action, and only what the target can be judged on."""
    names = [member.name for member in site]
    choices = _at_terminal(st.sampled_from(names)) | {
        "outage": keys(
            {"of": st.sampled_from(["platform", *names, "connector"]), "for": _LENGTHS}, silent=st.just(True)
        ),
        "restart": st.sampled_from(["connector", "platform"]),
        "set_pc": keys({"skew": st.sampled_from(SKEWS)}),
        "fault": st.one_of([_faults(member, abilities) for member in site]),
    }
    if "platform-api" in abilities:
        choices["wrong_password"] = keys({"of": st.just("platform"), "for": _LENGTHS})
        choices["fault"] |= _faults(None, abilities)
    polled = [member.name for member in site if simulator_type(member.kind).polled]
    if "commands" in abilities and polled:
        here = {"terminal": st.sampled_from(polled)}
        rewind, backfill = {"rewind": st.sampled_from(["default", "1h"])}, {"backfill": st.just("3d")}
        choices["command"] = keys(here | rewind) | keys(here | backfill)
    if "reference" in abilities:
        daemon = {"of": st.sampled_from(["connector", "platform"])}
        choices["crash"] = keys(daemon, when=st.just("before_commit"), nth=st.integers(1, 4))
    return choices


@st.composite
def _steps(draw: st.DrawFn, choices: dict[str, st.SearchStrategy[Any]]) -> list[Data]:
    """Each scenario favours a few actions, so that they meet each other far more often than by chance."""
    favourites = draw(st.lists(st.sampled_from([*choices, *_USUAL_SUSPECTS]), min_size=1, max_size=3))
    actions = st.sampled_from(["punch"] * 12 + favourites * (12 // len(favourites)) + list(choices))
    at, steps = 0.0, []
    for action in ["punch", *draw(st.lists(actions, min_size=2, max_size=14)), "punch"]:
        at += draw(st.sampled_from(_GAPS))
        steps.append({"at": format_duration(at), action: draw(choices[action])})
    _keep_platform_time_knowable(steps)
    return steps if draw(st.booleans()) else steps[1:]


def _keep_platform_time_knowable(steps: list[Data]) -> None:
    """The platform's Date is the only truth about time, so two believable wrong ones can outvote it."""
    faults = [step["fault"] for step in steps if "fault" in step]
    believable = [fault for fault in faults if fault["of"] == "platform" and fault.get("by") in ("4m", "-4m")]
    for fault in believable[:1]:
        fault.pop("times", None)
    for fault in believable[1:]:
        fault["by"] = "2d"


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
    members = tuple(
        _Member(name, each["kind"], each.get("firmware", {}).get("transports") == "udp") for name, each in site.items()
    )
    steps = draw(_steps(_happenings(members, frozenset(abilities))))
    if draw(st.sampled_from(range(40))) == 39:  # days away, with the steps above happening meanwhile
        away = {"of": "connector", "for": format_duration(draw(st.sampled_from(_LONG)))}
        steps.insert(0, {"at": draw(st.sampled_from(["0s", steps[0]["at"]])), "outage": away})
    return with_duration(scenario | {"terminals": site, "steps": steps})
