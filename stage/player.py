"""Carries out a scenario's steps."""

from collections.abc import Awaitable, Callable
from typing import Any

from ..scenarios import steps
from ..scenarios.faults import Crash
from ..scenarios.script import Cue
from ..timebase.moments import DAY, HOUR
from ..wire import platform_api
from . import measures
from .faults.armed import arm_fault
from .stage import Stage
from .station import Station

_DEFAULT_REWIND, _LONGEST_REWIND = 48 * HOUR, 30 * DAY  # what the rules promise, whichever connector is judged


def _at(stage: Stage, step: steps.AtTerminal) -> Station:
    return stage.stations[step.terminal or ""]


def _punch(stage: Stage, step: steps.Punch) -> None:
    station = _at(stage, step)
    if station.is_off:
        return
    if not station.terminal.enabled:
        station.facts.turned_away += 1
        return
    stage.platform.meet([step.user])
    record = station.terminal.new_record()
    record.user, record.direction, record.method, record.photo = step.user, step.direction, step.method, step.photo
    station.write(record, stage.world.now())


def _noise(stage: Stage, step: steps.Noise) -> None:
    station = _at(stage, step)
    if not station.is_off:
        record = station.terminal.new_record()
        record.event, record.user = step.kind, step.user or ("1" if step.kind == "garbled" else "")
        station.write(record, stage.world.now())


def _enrol(stage: Stage, step: steps.Administer) -> None:
    stage.platform.meet([step.user])
    _at(stage, step).simulator.administer("enrol", step.user)


def _set_clock(stage: Stage, step: steps.SetClock) -> None:
    true_wall = stage.history.zone.wall(stage.world.now())
    _at(stage, step).simulator.set_clock(true_wall + round(step.skew or 0) if step.to is None else step.to)


def _set_zone(stage: Stage, step: steps.SetZone) -> None:
    simulator = _at(stage, step).simulator
    terminal, screen = simulator.terminal, simulator.terminal.clock.screen()
    if step.zone:
        terminal.set_zone(simulator.nearest_zone(step.zone.as_rule(stage.world.start)), "person")
    if step.keep == "screen":
        simulator.set_clock(screen)
    if step.mode:
        terminal.set_ntp(step.mode == "ntp", "person")


def _power_cut(stage: Stage, step: steps.PowerCut) -> None:
    station = _at(stage, step)
    station.is_off += 1
    station.link.cut()

    def power_on() -> None:
        station.is_off -= 1
        station.link.mend()
        station.simulator.power_on(clock_lost=step.clock_lost)

    stage.hinder(station.unit.name, "power cut", step.length, power_on)


async def _outage(stage: Stage, step: steps.Outage) -> None:
    if step.of == "connector":
        await stage.take_down("connector", "outage", step.length)
        return
    link = stage.link(step.of)
    link.cut(silent=step.silent)
    stage.hinder(step.of, "outage", step.length, lambda: link.mend(silent=step.silent))


def _wrong_password(stage: Stage, step: steps.WrongPassword) -> None:
    def change(is_wrong: bool) -> None:
        if step.of == "platform":
            stage.platform.refuse_secret(is_wrong)
        else:
            station = stage.stations[step.of]
            right = station.unit.password
            station.terminal.password = ("654321" if right != "654321" else "123456") if is_wrong else right

    change(True)
    stage.hinder(step.of, "wrong password", step.length, lambda: change(False))


async def _upgrade(stage: Stage, name: str) -> None:
    if stage.connector:
        await stage.take_down(name, "upgrade", 0, stage.connector.upgrade)


def _crash(stage: Stage, step: Crash) -> None:
    def died() -> None:
        del stage.unfired[died]
        stage.world.hold(stage.take_down(step.of, "crash", step.down_for))

    if daemon := stage.daemon(step.of):
        stage.unfired[died] = f"the crash of the {step.of}"
        daemon.arm_crash(step, died)


def _command(stage: Stage, step: steps.Command) -> None:
    station = _at(stage, step)
    command = platform_api.Command(terminal=station.unit.serial, action="set_clock")
    reach = None
    if step.backfill:
        command.action, command.seconds = "backfill", max(1, int(step.backfill))
        reach = command.seconds
    elif step.rewind:
        command.action, command.seconds = "rewind", None if step.rewind == "default" else max(1, int(step.rewind))
        reach = min(command.seconds or _DEFAULT_REWIND, _LONGEST_REWIND)
    if reach:
        station.ask_for_history(stage.history.zone.wall(stage.world.now()) - reach)
    stage.platform.desk.site.order(command)


def _set_pc(stage: Stage, step: steps.SetPc) -> None:
    stage.pc.skew = step.skew
    if stage.connector:
        stage.connector.pc_clock_stepped()


PLAYS: dict[str, Callable[[Stage, Any], Awaitable[None] | None]] = {
    "punch": _punch,
    "noise": _noise,
    "enrol": _enrol,
    "delete_user": lambda stage, step: _at(stage, step).simulator.administer("delete", step.user),
    "set_clock": _set_clock,
    "set_zone": _set_zone,
    "power_cut": _power_cut,
    "wipe": lambda stage, step: _at(stage, step).simulator.wipe(),
    "outage": _outage,
    "wrong_password": _wrong_password,
    "restart": lambda stage, name: stage.take_down(name, "restart", 0),
    "upgrade": _upgrade,
    "crash": _crash,
    "fault": lambda stage, step: arm_fault(stage, step, _punch),
    "command": _command,
    "map": lambda stage, step: stage.platform.map(step),
    "claim": lambda stage, step: stage.platform.claim(_at(stage, step).unit),
    "phone_punch": lambda stage, step: stage.platform.punch_from_phone(step),
    "set_pc": _set_pc,
    "expect": measures.observe,
}
_MOVES_A_CLOCK = ("set_clock", "set_zone", "power_cut", "set_pc")


async def play(stage: Stage, cue: Cue) -> None:
    """Plays one cue now."""
    name = getattr(cue.value, "terminal", None) or getattr(cue.value, "of", None)
    if name in stage.stations:
        stage.stations[name].link.watch()
    stage.platform_link.watch()
    if cue.action in _MOVES_A_CLOCK:
        stage.sample()
    if playing := PLAYS[cue.action](stage, cue.value):
        await playing
    if cue.action in _MOVES_A_CLOCK:
        stage.sample()
