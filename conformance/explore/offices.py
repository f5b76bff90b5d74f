"""Strategies for offices and their terminals, as the data of a scenario file."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from hypothesis import strategies as st

from ...scenarios.profiles import bundled_profiles, load_profile
from ...simulators.kinds import simulator_type
from ...timebase.moments import MINUTE, Instant, Wall, format_wall, instant_at, wall_of
from ...timebase.zones import format_offset, parse_zone, zone_names
from ...wire.punches import Kind

Data = dict[str, Any]

_USUAL_START = wall_of(2026, 10, 29, 11)
_FIRST, _LAST = (instant_at(wall_of(year, 1, 1), 0) for year in (2026, 2028))
_ODD_ZONES = ["Asia/Kathmandu", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Pacific/Chatham"]
_ZONES = st.sampled_from(_ODD_ZONES) | st.sampled_from(zone_names())
SKEWS = ["0s", "-1h", "10m", "-10m", "1h", "40s", "-40s", "-3s", "3h", "-23h", "23h", "25h", "-25h", "365d", "-365d"]

# No connector can pass on these: the first answers nothing but its vendor's library, and the second logs punches that
# nobody made and that look like real ones.
HOPELESS = {("handshake", "encrypted"), ("ghost_hour", True)}


def keys(required: Data | None = None, **optional: st.SearchStrategy[Any]) -> st.SearchStrategy[Data]:
    return st.fixed_dictionaries(required or {}, optional=optional)


@cache
def _changes(zone: str) -> list[Instant]:
    return parse_zone(zone).changes(_FIRST, _LAST)


@st.composite
def offices(draw: st.DrawFn) -> Data:
    """A zone and a start, which is often just before the zone's offset changes."""
    zone = draw(_ZONES)
    start: Wall = _USUAL_START
    if len(_changes(zone)) > 0 and draw(st.booleans()):
        start = parse_zone(zone).wall(draw(st.sampled_from(_changes(zone))) - draw(st.integers(1, 40)) * MINUTE)
    elif draw(st.booleans()):
        start += draw(st.integers(0, 365 * 24 * 60)) * MINUTE
    return {"zone": zone, "start": format_wall(start)}


@cache
def switch_values(kind: Kind) -> list[tuple[str, Any]]:
    """Every listed value of every switch, and the numbers that bundled profiles use."""
    values: list[tuple[str, Any]] = []
    for name, schema in simulator_type(kind).firmware_type.model_json_schema()["properties"].items():
        listed = [False, True] if schema.get("type") == "boolean" else schema.get("enum", [])
        values += [(name, value) for value in listed if value != schema["default"] and (name, value) not in HOPELESS]
    profiles = [profile for profile in map(load_profile, bundled_profiles()) if profile.kind == kind]
    named = {name for name, _ in [*values, *HOPELESS]}
    return values + sorted({pair for profile in profiles for pair in profile.switches.items() if pair[0] not in named})


_CLOCKS = keys(
    zone=st.sampled_from(["+08:00", "UTC"]) | st.integers(-48, 56).map(lambda quarters: format_offset(quarters * 900)),
    skew=st.sampled_from(SKEWS),
    mode=st.just("ntp"),
    drift=st.sampled_from(["10s", "-5m", "1h"]),
)


@cache
def _terminal_of(kind: Kind) -> st.SearchStrategy[Data]:
    return keys(
        {"kind": st.just(kind)},
        clock=_CLOCKS,
        firmware=st.lists(st.sampled_from(switch_values(kind)), min_size=1, max_size=4).map(dict),
        older=keys({"punches": st.sampled_from([1, 5, 12, 70])}, every=st.sampled_from(["1s", "7h"])),
    )


@st.composite
def terminals(draw: st.DrawFn, kinds: Sequence[Kind]) -> Data:
    kind = draw(st.sampled_from(kinds))
    terminal = draw(_terminal_of(kind))
    if terminal.get("firmware", {}).get("epoch") == "wall_clock":
        terminal["firmware"]["real_utc"] = True  # without it, nothing on the wire says what scale the log is on
    if draw(st.integers(0, 3)) == 3:
        terminal["capacity"] = terminal.get("older", {}).get("punches", 1) + draw(st.sampled_from([0, 1, 4, 20]))
    if kind == "hikvision" and draw(st.integers(0, 3)) == 3:
        terminal["pushes"] = True
    return terminal
