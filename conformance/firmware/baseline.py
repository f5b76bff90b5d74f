"""One firmware against another."""

from math import isclose
from typing import NamedTuple

from ...scenarios.profiles import Profile
from .switches import FIRMWARE


class Comparison(NamedTuple):
    changes: list[str]
    regressions: list[str]  # checks that passed and now fail


def _is_same(old: object, new: object) -> bool:
    """Times are measured over a network, so they are never quite equal."""
    if isinstance(old, float) or isinstance(new, float):
        return (
            isinstance(old, int | float)
            and isinstance(new, int | float)
            and isclose(old, new, rel_tol=0.1, abs_tol=0.05)
        )
    return old == new


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _switch_changes(old: Profile, new: Profile) -> list[str]:
    """A switch that a profile neither sets nor lists as unmeasured has its default, as in the bundled ones."""
    model = FIRMWARE[new.kind]
    before, after = model.model_validate(old.switches), model.model_validate(new.switches)
    changes = []
    for name in model.model_fields:
        was, now = (
            "not measured" if name in profile.unmeasured else _text(profile.switches.get(name, getattr(firmware, name)))
            for profile, firmware in ((old, before), (new, after))
        )
        is_known = name not in (*old.unmeasured, *new.unmeasured)
        if not _is_same(getattr(before, name), getattr(after, name)) if is_known else was != now:
            changes.append(f"{name}: {was} -> {now}")
    return changes


def compare(old: Profile, new: Profile) -> Comparison:
    changes = [f"model: {old.model} -> {new.model}"] * (old.model != new.model) + _switch_changes(old, new)
    regressions = []
    for id, now in new.checks.items():
        was = old.checks.get(id, now)
        if (was, now) == ("passed", "failed"):
            regressions.append(f"{id} passed in the baseline, and now fails")
        elif was != now:
            changes.append(f"{id}: {was} -> {now}")
    return Comparison(changes, regressions)
