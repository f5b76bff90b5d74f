"""A scenario made ready to play on one kind: its terminals one by one, and its steps in order of time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..timebase.durations import format_duration, parse_duration
from ..timebase.moments import Instant, parse_wall
from ..wire.punches import Kind
from ..wire.settings import unknown
from .faults import Fault
from .fields import PUNCH_LIMIT, TERMINAL_LIMIT
from .model import Proof, Scenario
from .profiles import Profile
from .steps import AtTerminal, Happening, Punch, is_wall_time
from .units import RESERVED_NAMES, PastPunch, Unit, build_units
from .yaml_file import Mistake, mistakes_at


class Cue(NamedTuple):
    at: float  # seconds since the start
    action: str
    value: Any


@dataclass
class Script:
    name: str
    scenario: Scenario
    kind: Kind | None = None
    source: str = ""  # the file's text
    replay: str = ""  # what to give `punchbench run` to play just this
    units: dict[str, Unit] = field(default_factory=dict)
    fleets: dict[str, list[Unit]] = field(default_factory=dict)
    cues: list[Cue] = field(default_factory=list)
    _punches: int = 0

    @property
    def start(self) -> Instant:
        return self.scenario.zone.instant(self.scenario.start)

    @property
    def kinds(self) -> list[Kind]:
        return sorted({unit.kind for unit in self.units.values()})

    @property
    def proofs(self) -> list[Proof]:
        """The scenario's proofs that hold on these kinds."""
        return [proof for proof in self.scenario.proves if not proof.kinds or set(proof.kinds) & set(self.kinds)]

    def named(self, terminal: str | None) -> list[Unit]:
        """The terminal of that name, or the members of that fleet."""
        if terminal is None and len(self.fleets) > 1:
            raise ValueError(f"say which terminal: {', '.join(self.fleets)}")
        terminal = terminal or next(iter(self.fleets))
        if terminal in self.units:
            return [self.units[terminal]]
        if terminal not in self.fleets:
            raise ValueError(unknown("terminal", terminal, self.fleets))
        return self.fleets[terminal]

    def wire_ids(self, user: str) -> list[str]:
        """A user's id as written, and in every form that a terminal here gives it."""
        ids = [user]
        for fleet in self.fleets.values():
            with suppress(ValueError):
                ids.append(fleet[0].wire_user(user))
        return list(dict.fromkeys(ids))

    @cached_property
    def employee_of(self) -> dict[str, str | None]:
        """Who a user id on the wire truly is at the start, for those that the scenario declares. None is nobody."""
        declared: list[tuple[tuple[str, ...], str, str | None]] = [
            (("employees", code), user, code)
            for code, spec in self.scenario.employees.items()
            for user in [*spec.mapped, *spec.punches_as] or [code]
        ]
        declared += [(("unmapped",), user, None) for user in self.scenario.unmapped]
        owners: dict[str, str | None] = {}
        for place, user, code in declared:
            for id in self.wire_ids(user):
                if owners.setdefault(id, code) != code:
                    raise Mistake(place, f"the user {id!r} is already the employee {owners[id]!r}")
        return owners

    def users(self) -> set[str]:
        """Everyone who is on a terminal at the start, or punches later."""
        histories = {id(unit.history): unit.history for unit in self.units.values()}  # a fleet shares one
        users = {punch.user for history in histories.values() for punch in history}
        users.update(fleet[0].wire_user(user) for fleet in self.fleets.values() for user in fleet[0].spec.users)
        return users.union(cue.value.user for cue in self.cues if cue.action == "punch")

    def _count_punches(self, more: int) -> None:
        if self._punches + more > PUNCH_LIMIT:
            raise ValueError(f"the scenario would make more than the limit of {PUNCH_LIMIT:,} punches")
        self._punches += more

    def cues_for(self, at: float, happening: Happening) -> list[Cue]:
        """One cue for each terminal and punch, with user ids as they travel on the wire."""
        action, value = happening.action
        with mistakes_at(action):
            return list(self._expand(at, action, value))

    def _expand(self, at: float, action: str, value: Any) -> Iterator[Cue]:
        key = "of" if hasattr(value, "of") else "terminal"
        name = getattr(value, key, None)
        if (name is None and not isinstance(value, AtTerminal)) or (key == "of" and name in RESERVED_NAMES):
            if name == "connector" and action not in ("outage", "crash"):
                raise Mistake(("of",), "name `platform` or a terminal")
            yield Cue(at, action, value)
            return
        with mistakes_at(key):
            units = self.named(name)
        if isinstance(value, Punch):
            self._count_punches(value.count * len(units))
            run = [(at + n * value.every, _nth_user(value.user, n % value.users)) for n in range(value.count)]
        else:
            run = [(at, getattr(value, "user", None) or "")]
        for unit in units:
            if isinstance(value, Fault):
                value.check_against(unit)
            with mistakes_at("user"):
                ids = {user: {"user": unit.wire_user(user)} if user else {} for _, user in run}
            values = {user: value.model_copy(update={key: unit.name} | update) for user, update in ids.items()}
            yield from (Cue(when, action, values[user]) for when, user in run)

    def _add_steps(self) -> None:
        scenario = self.scenario
        for index, step in enumerate(scenario.steps):
            with mistakes_at("steps", index):
                is_wall = is_wall_time(step.at)
                at = scenario.zone.instant(parse_wall(step.at)) - self.start if is_wall else parse_duration(step.at)
                cues = self.cues_for(at, step)
                if at < 0:
                    raise Mistake(("at",), f"{step.at} is before the start")
                if (last := max(cue.at for cue in cues)) > scenario.duration:
                    late = f"{format_duration(last)} after the start is past the duration"
                    raise Mistake(("at",), f"{late} of {format_duration(scenario.duration)}")
                self.cues += cues

    def _add_workdays(self) -> None:
        scenario, start = self.scenario, self.start
        end = scenario.zone.wall(start + scenario.duration)
        past: dict[str, list[PastPunch]] = {}
        for index, days in enumerate(scenario.workdays):
            with mistakes_at("workdays", index):
                units = self.named(days.terminal)
                span = days.days_before + scenario.duration // 86400 + 1
                self._count_punches(int(span * len(set(days.days)) / 7 + 1) * 2 * len(days.users) * len(units))
                for unit in units:
                    for wall, user, direction in days.punches(f"{index} {unit.name}", scenario.start, end):
                        user, at = unit.wire_user(user), scenario.zone.instant(wall) - start
                        if at < 0:
                            past.setdefault(unit.name, []).append(PastPunch(user, wall, wall, direction, days.method))
                        elif at <= scenario.duration:
                            punch = Punch.model_construct(
                                terminal=unit.name, user=user, direction=direction, method=days.method
                            )
                            self.cues.append(Cue(at, "punch", punch))
        for name, punches in past.items():
            self.units[name].history = self.units[name].history + sorted(punches, key=lambda punch: punch.stamp)


def _nth_user(first: str, n: int) -> str:
    if n and not (first.isascii() and first.isdigit()):
        raise Mistake(("users",), f"ids cannot count up from {first!r}, which is not a number")
    return f"{int(first) + n:0{len(first)}}" if n else first


def build_script(
    name: str, scenario: Scenario, kind: Kind | None = None, folder: Path = Path(), twin: Profile | None = None
) -> Script:
    """Raises Mistake for whatever the model alone cannot see."""
    script = Script(name, scenario, kind, replay=name)
    if sum(spec.count or 1 for spec in scenario.terminals.values()) > TERMINAL_LIMIT:
        raise Mistake(("terminals",), f"over the limit of {TERMINAL_LIMIT:,} terminals")
    serials = set()
    for fleet, spec in scenario.terminals.items():
        with mistakes_at("terminals", fleet):
            script._count_punches((len(spec.history) + (spec.older.punches if spec.older else 0)) * (spec.count or 1))
            script.fleets[fleet] = list(build_units(fleet, spec, scenario, kind, folder, twin))
            for unit in script.fleets[fleet]:
                if unit.name in script.units or unit.serial in serials:
                    raise ValueError(f"another terminal has the name {unit.name!r} or the serial {unit.serial!r}")
                script.units[unit.name] = unit
                serials.add(unit.serial)
    _ = script.employee_of  # refuses a user who is declared twice
    script._add_steps()
    script._add_workdays()
    script.cues.sort(key=lambda cue: cue.at)
    return script
