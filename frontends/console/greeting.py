"""What `serve` prints: where everything is, and how to read from it."""

import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ...network.interface import Address
from ...stage.stage import Stage
from ...stage.station import Station
from ...timebase.durations import spell_clock_error
from ...timebase.moments import DAY, format_wall
from ...wire.zkteco.packets import parse_comm_key

_LISTED = 10
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def dialable(address: Address) -> Address:
    """An address that means every interface is not one that can be dialled."""
    return address._replace(host=_LOOPBACK_OF.get(address.host, address.host))


def _line(label: str, text: str) -> str:
    return f"  {label:<12}{text}"


def _whereabouts(station: Station) -> Iterator[tuple[str, str]]:
    unit = station.unit
    if station.address:
        yield "address", str(station.address)
        if unit.kind == "zkteco":
            yield "comm key", unit.password
        else:
            yield "login", f"{station.terminal.username} / {unit.password}"
    if unit.pushes:
        yield "dials", f"{station.push_address or 'nobody'} (choose with --push-to HOST:PORT)"


def _reading_line(station: Station, address: Address) -> str:
    unit, extras = station.unit, station.simulator.site_extras()
    if unit.kind == "zkteco":
        options = f"password={int(parse_comm_key(unit.password))}, " + "force_udp=True, " * ("udp" in extras)
        terminal = f"ZK({address.host!r}, {address.port}, {options}ommit_ping=True).connect()"
        return f"python -c \"from zk import ZK; print(*{terminal}.get_attendance(), sep='\\n')\""
    login = shlex.quote(f"{station.terminal.username}:{unit.password}")
    curl = f"curl -s{'k' * ('https' in extras)} --digest -u {login} 'http{'s' * ('https' in extras)}://{address}"
    if unit.kind == "dahua":
        return f"{curl}/cgi-bin/recordFinder.cgi?action=find&name=AccessControlCardRec'"
    screen = station.terminal.clock.screen()
    start, end = (format_wall(screen + days * DAY, "T") for days in (-9, 365))
    search = '"searchID": "1", "searchResultPosition": 0, "maxResults": 30, "major": 0, "minor": 0'
    body = f'{{"AcsEventCond": {{{search}, "startTime": "{start}Z", "endTime": "{end}Z"}}}}'
    return f"{curl}/ISAPI/AccessControl/AcsEvent?format=json' --json '{body}'"


def _one_terminal(station: Station) -> Iterator[str]:
    unit, terminal, error = station.unit, station.terminal, station.screen_error()
    wrong = f", {spell_clock_error(error)}" if abs(error) > 1 else ""
    yield f"Serving {unit.name}, a {unit.kind} terminal with the serial {unit.serial}"
    yield from (_line(*each) for each in _whereabouts(station))
    yield _line("screen", f"{format_wall(terminal.clock.screen())} in the zone {terminal.clock.zone}{wrong}")
    yield _line("holds", f"{len(terminal.users):,} users and {len(terminal.log.records):,} records")
    if station.address:
        yield "\nRead its log" + " (this needs `pip install pyzk`)" * (unit.kind == "zkteco") + ":"
        yield f"  {_reading_line(station, dialable(station.address))}"


def _many_terminals(stage: Stage) -> Iterator[str]:
    yield f"Serving {len(stage.stations):,} terminals"
    for name, station in islice(stage.stations.items(), _LISTED):
        yield f"  {name}: {station.unit.kind}, {', '.join(map(' '.join, _whereabouts(station)))}"
    if len(stage.stations) > _LISTED:
        yield f"  and {len(stage.stations) - _LISTED:,} more, which the site file lists"


def terminals_text(stage: Stage) -> str:
    first = next(iter(stage.stations.values()))
    return "\n".join(_one_terminal(first) if len(stage.stations) == 1 else _many_terminals(stage))


def services_text(site: dict[str, Any], ready_file: Path | None, token: str | None) -> str:
    bearer = f" -H 'Authorization: Bearer {token}'" if token else ""
    fetch = "" if ready_file else f"curl -s{bearer} {site['control']}/api/site -o site.json && "
    return "\n".join(
        [
            "\nDeliver the punches to the platform stub with the reference connector:",
            f"  {fetch}punchbench connector {shlex.quote(str(ready_file or 'site.json'))}",
            f"\nPlatform: {site['platform']['url']}",
            f"Console:  {site['control']}" + f"/#token={token}" * bool(token),
            "Press Ctrl-C to stop.",
        ]
    )
