import gc
import time
from difflib import get_close_matches
from ipaddress import ip_address
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from ...network.interface import LOOPBACK, Address, parse_address
from ...network.sockets import run_on_sockets
from ...scenarios.lifelike import lifelike_script
from ...scenarios.loader import bundled_files, select
from ...scenarios.script import Script
from ...scenarios.yaml_file import Mistake, mistakes_at
from ...simulators.kinds import simulator_type
from ...timebase.moments import Instant
from ...timebase.zones import RuleZone, Zone, parse_zone
from ...wire.punches import Kind
from ...wire.settings import unknown
from ..console.ports import CannotListen, allow_descriptors
from ..console.punctual_world import SPEED_LIMIT
from ..console.serving import Options, Serving
from .common import BadInput, CouldNotTell, check_outputs, stop_signal, user_errors

_PORT = click.IntRange(0, 65535)
_FOR_A_KIND = ("zone", "office", "skew", "ntp", "firmware", "port", "password")


def _speed(text: str) -> float:
    if not 0 <= float(text) <= SPEED_LIMIT:
        raise ValueError(f"must be from 0 to {SPEED_LIMIT:,}")
    return float(text)


def _host(text: str) -> str:
    """A name could stand for several addresses, and each would be given a different free port."""
    return LOOPBACK if text == "localhost" else str(ip_address(text))


@click.command("serve")
@click.argument("name", metavar="KIND|FILE|NAME")
@click.option("--speed", default="1", metavar="N", type=_speed, help="How fast time runs; 0 holds it.")
@click.option("--ready-file", type=click.Path(path_type=Path), help="Write the site file here once all is listening.")
@click.option("--host", default=LOOPBACK, show_default=True, metavar="IP", type=_host, help="The IP to listen on.")
@click.option("--console-port", type=_PORT, default=0, metavar="PORT", help="[default: a free one]")
@click.option("--push-to", metavar="HOST:PORT", type=parse_address, help="Where push terminals dial.")
@click.option("--kind", type=click.Choice(get_args(Kind)), help="Which of a scenario's `kinds`.  [default: the first]")
@click.option("--zone", metavar="ZONE", type=parse_zone, help="KIND: the zone that it believes.")
@click.option("--office", metavar="ZONE", type=parse_zone, help="KIND: where it really is.")
@click.option("--skew", metavar="TIME", help="KIND: its screen minus true time, like 10m or -2h15m.")
@click.option("--ntp", is_flag=True, help="KIND: its screen is true time in its own zone.")
@click.option("--firmware", multiple=True, metavar="PROFILE|SWITCH=VALUE", help="KIND: may be repeated.")
@click.option("--port", type=_PORT, metavar="PORT", help="KIND: 0 for a free one.  [default: the usual one if free]")
@click.option("--password", help="KIND: its password or comm key.")
@user_errors()
def command(
    name: str,
    speed: float,
    ready_file: Path | None,
    host: str,
    console_port: int,
    push_to: Address | None,
    kind: Kind | None,
    **terminal: Any,
) -> None:
    """A KIND (zkteco, zkteco_adms, hikvision, dahua or push_terminal) is one terminal at the present time, with staff
    and a week of punches. Its zone and its office's default to each other, or else to this machine's offset.

    A FILE or a bundled NAME is a scenario, and its steps are played. No connector is started.
    """
    is_kind = name in get_args(Kind)
    if is_kind and kind:
        raise BadInput("--kind goes with a scenario")
    script = _script_for_kind(name, push_to, **terminal) if is_kind else _script_from_file(name, kind)
    if ready_file:
        _make_way_for(ready_file, Path(name))
    options = Options(host, console_port, speed, push_to, ready_file, is_kind, is_kind and terminal["port"] is None)

    async def serve() -> list[str]:
        return await Serving(script, options).run(stop_signal())

    gc.disable()  # until all is listening: starting up makes many objects and no garbage
    try:
        allow_descriptors(script)
        errors = run_on_sockets(serve())
    except CannotListen as error:
        raise CouldNotTell(str(error)) from None
    if errors:
        raise CouldNotTell(f"there were internal errors while serving; the first: {errors[0]}")


def _make_way_for(ready_file: Path, scenario: Path) -> None:
    """A site file from an earlier run would tell whoever waits for it that this one is ready."""
    if ready_file.exists() and (not ready_file.is_file() or (scenario.exists() and ready_file.samefile(scenario))):
        raise BadInput(f"--ready-file: {ready_file} is the scenario itself or no ordinary file, and would be replaced")
    check_outputs([ready_file])
    ready_file.unlink(missing_ok=True)


def _script_from_file(name: str, kind: Kind | None) -> Script:
    context = click.get_current_context()
    for option in _FOR_A_KIND:
        if context.get_parameter_source(option) is not ParameterSource.DEFAULT:
            raise BadInput(f"--{option} goes with a kind ({', '.join(get_args(Kind))}); a scenario states its own")
    if get_close_matches(name[:64], get_args(Kind), 1, 0.8) and not Path(name).exists() and name not in bundled_files():
        raise BadInput(unknown("kind", name, get_args(Kind)))
    scripts = select([name], kinds=[kind] if kind else [])
    if not scripts:
        raise BadInput(f"{name} is not played on {kind}")
    if any(script.scenario is not scripts[0].scenario for script in scripts):
        raise BadInput(f"{name} names several scenarios, and `serve` plays one")
    return scripts[0]


def _script_for_kind(
    kind: Any,
    push_to: Address | None,
    *,
    zone: Zone | None,
    office: Zone | None,
    skew: str | None,
    ntp: bool,
    firmware: tuple[str, ...],
    port: int | None,
    password: str | None,
) -> Script:
    simulator = simulator_type(kind)
    if port is not None and not simulator.polled:
        raise BadInput(f"a {kind} listens on no port; say where it dials with --push-to HOST:PORT")
    if ntp and skew:
        raise BadInput("a clock on NTP has no skew; give it a wrong --zone beside the --office")
    clock = {"zone": zone, "skew": skew, "mode": "ntp" if ntp else None}
    terminal = {
        "kind": kind,
        "clock": {key: value for key, value in clock.items() if value},
        "firmware": dict(each.partition("=")[::2] if "=" in each else ("profile", each) for each in firmware),
        "port": port,
        "password": password,
        "push_to": push_to or (None if simulator.polled else Address(LOOPBACK, simulator.usual_port)),
    }
    office = office or zone or RuleZone(time.localtime().tm_gmtoff)
    try:
        with mistakes_at():
            return lifelike_script(
                office, Instant(time.time()), {k: v for k, v in terminal.items() if v not in (None, {})}
            )
    except Mistake as mistake:
        key = next((part for part in mistake.place if part in (*_FOR_A_KIND, "push_to")), "skew")
        raise BadInput(f"--{str(key).replace('_', '-')}: {mistake}") from None
