"""Gets every terminal listening, or says why it cannot."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...network.interface import Address
from ...scenarios.script import Script
from ...scenarios.units import Unit
from ...stage.stage import Stage

_SPARE_DESCRIPTORS = 64  # for the process itself, the platform, the console and a few connections
_PLENTY = 1 << 20


class CannotListen(Exception):
    """Its text is for the user."""


def allow_descriptors(script: Script) -> None:
    """Raises the soft limit on open files as far as it goes, since each connection takes one more."""
    if sys.platform == "win32":
        return
    import resource

    # A ZKTeco listens on TCP and on UDP.
    sockets = (1 + (getattr(unit.firmware, "transports", "") == "both") for unit in script.units.values())
    needed = sum(sockets) + _SPARE_DESCRIPTORS
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    for limit in (_PLENTY if hard == resource.RLIM_INFINITY else hard, needed):  # macOS has a lower, hidden limit
        if 0 <= resource.getrlimit(resource.RLIMIT_NOFILE)[0] < limit:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    if 0 <= (allowed := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < needed:
        raise CannotListen(
            f"{len(script.units):,} terminals need {needed:,} open files, and this system allows a process"
            f" {allowed:,}; serve fewer, or raise the hard limit (`ulimit -Hn`)"
        )


def _cannot_listen(who: str, address: Address, error: OSError) -> CannotListen:
    cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
    if error.errno == errno.EADDRINUSE:
        cause = "that port is in use; stop what holds it, or choose another" if address.port else "no port is free"
    return CannotListen(f"{who} cannot listen on {address if address.port else address.host}: {cause}")


@contextmanager
def listening(who: str, address: Address) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _cannot_listen(who, address, error) from None


async def open_terminals(stage: Stage) -> None:
    latest = "", Address(stage.host, 0)

    def place(unit: Unit) -> Address:
        nonlocal latest
        latest = f"the terminal {unit.name!r}", Address(stage.host, unit.spec.port)
        return latest[1]

    try:
        await stage.open_terminals(place)
    except OSError as error:
        raise _cannot_listen(*latest, error) from None


async def open_on_usual_port(stage: Stage) -> None:
    """For a stage of one terminal. Where its usual port is taken or privileged, a free one will do."""
    try:
        await stage.open_terminals(lambda unit: Address(stage.host, unit.simulator_type.usual_port))
    except OSError:
        for station in stage.stations.values():
            await station.simulator.close()
        await open_terminals(stage)
