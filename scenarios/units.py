"""A scenario's terminals, one by one, with every default settled."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..simulators.kinds import simulator_type
from ..simulators.simulator import Simulator
from ..timebase.moments import Wall
from ..timebase.zones import RuleZone
from ..wire.punches import Direction, Kind, Method
from ..wire.settings import Firmware
from .model import Scenario
from .profiles import Profile, resolve_firmware
from .terminals import TerminalSpec
from .yaml_file import Mistake, mistakes_at

RESERVED_NAMES = ("platform", "connector")


class PastPunch(NamedTuple):
    user: str
    stamp: Wall
    made: Wall | None = None
    direction: Direction = "none"
    method: Method = "finger"
    garbled: bool = False
    owed: bool = False


@dataclass(slots=True)
class Unit:
    name: str
    kind: Kind
    serial: str
    password: str
    firmware: Firmware
    zone: RuleZone
    spec: TerminalSpec
    history: list[PastPunch] = field(default_factory=list)

    @property
    def simulator_type(self) -> type[Simulator[Any]]:
        return simulator_type(self.kind)

    @property
    def pushes(self) -> bool:
        return self.spec.pushes or self.spec.push_to is not None or not self.simulator_type.polled

    def wire_user(self, user: str) -> str:
        return self.simulator_type.wire_user(self.firmware, user)


def build_units(
    name: str, spec: TerminalSpec, scenario: Scenario, kind: Kind | None, folder: Path, twin: Profile | None
) -> Iterator[Unit]:
    kind = spec.kind or kind
    if kind is None:
        raise Mistake(("kind",), "give the terminal a `kind`, or list `kinds` at the top of the file")
    if name in RESERVED_NAMES:
        raise ValueError(f"a terminal cannot be called {name!r}")
    simulator = simulator_type(kind)
    if (spec.pushes or spec.push_to) and not simulator.can_push:
        raise Mistake(("pushes" if spec.pushes else "push_to",), f"a {kind} terminal does not push")
    if spec.port + (spec.count or 1) > 65536:
        raise Mistake(("port",), "the fleet's ports, counted up from this one, pass 65535")
    password = simulator.usual_password if spec.password is None else spec.password
    with mistakes_at("password"):
        simulator.check_password(password)
    with mistakes_at("firmware"):
        firmware = resolve_firmware(kind, spec.firmware, folder, twin)
    zone = simulator.nearest_zone((spec.clock.zone or scenario.zone).as_rule(scenario.zone.instant(scenario.start)))
    history = _history(Unit(name, kind, "", password, firmware, zone, spec), scenario.start)
    for index, suffix in enumerate([f"-{n}" for n in range(1, spec.count + 1)] if spec.count else [""]):
        serial = (
            spec.serial + suffix
            if spec.serial
            else "PB" + hashlib.sha256((name + suffix).encode()).hexdigest()[:11].upper()
        )
        own = spec.model_copy(update={"port": spec.port + index}) if spec.port and index else spec
        yield Unit(name + suffix, kind, serial, password, firmware, zone, own, history)


def _history(unit: Unit, start: Wall) -> list[PastPunch]:
    for user in unit.spec.users:
        with mistakes_at("users", user):
            unit.wire_user(user)
    punches = []
    if older := unit.spec.older:
        end = min((row.time for row in unit.spec.history[:1]), default=start)
        if older.punches * older.every > int(end) - 946_684_800:
            raise Mistake(("older",), "these punches would reach back before the year 2000")
        punches = [
            PastPunch(str(101 + n % older.users), end - int((older.punches - n) * older.every), owed=older.owed)
            for n in range(older.punches)
        ]
    for index, row in enumerate(unit.spec.history):
        try:
            user = unit.wire_user(row.user)
        except ValueError as error:
            raise Mistake(("history", index, "user"), str(error)) from None
        punches.append(PastPunch(user, row.time, row.made, row.direction, row.method, row.garbled, row.owed))
    return punches
