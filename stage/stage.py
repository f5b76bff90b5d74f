"""Everything that one scenario needs, set up in a world."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..network.interface import LOOPBACK, Address
from ..runtime.parts import Parts, standard_parts
from ..scenarios.script import Script
from ..scenarios.units import Unit
from .daemons import ConnectorUnderTest, Daemon
from .history import History, Sample, Span
from .link import Link
from .station import Station
from .wire_log import WireLog
from .worlds import PcClock, World

if TYPE_CHECKING:
    from .platform_host import PlatformHost

Placement = Callable[[Unit], Address]
_SAMPLED_TERMINALS = 12


def on_loopback(unit: Unit) -> Address:
    return Address(LOOPBACK, unit.spec.port)


class Stage:
    def __init__(self, script: Script, world: World, parts: Parts = standard_parts, host: str = LOOPBACK) -> None:
        scenario = script.scenario
        self.script = script
        self.world = world
        self.host = host
        self._parts = parts
        self.pc = PcClock(world, scenario.pc.skew)
        self.history = History(scenario.zone, world.start, world.start, pc_zone=scenario.pc.zone)
        self.wire_log = WireLog()
        self.stations = {name: Station(unit, world, self.history, self.wire_log) for name, unit in script.units.items()}
        self.platform_link = Link("platform", world, self.wire_log, lambda data: data.decode(errors="replace"))
        self.connector: ConnectorUnderTest | None = None
        self.abilities: Collection[str] = ()  # the connector's
        self.unfired: dict[object, str] = {}  # faults that are armed and have not happened yet
        self._lifts: dict[Callable[[], None], None] = {}
        self._stops: Counter[str] = Counter()
        self._switching = asyncio.Lock()

    @cached_property
    def platform(self) -> "PlatformHost":
        from .platform_host import PlatformHost  # after the terminals listen, since aiohttp is slow to import

        secret, token = secrets.token_hex(16), secrets.token_hex(16)
        self.history.secrets |= {secret, token}
        return PlatformHost(self.script, self.platform_link, Address(self.host, 0), secret, token, self._parts)

    def link(self, name: str) -> Link:
        return self.platform_link if name == "platform" else self.stations[name].link

    def daemon(self, name: str) -> Daemon | None:
        return self.platform if name == "platform" else self.connector

    async def open_terminals(self, place: Placement = on_loopback) -> None:
        for station in self.stations.values():
            self.history.secrets.add(station.unit.password)
            if station.facts.polled:
                station.address = await station.simulator.listen(place(station.unit))

    def point_pushers(self, servers: Mapping[Any, Address]) -> None:
        """Terminals that push start dialling the server for their kind, or else their own `push_to`."""
        for station in self.stations.values():
            address = servers.get(station.unit.kind, station.unit.spec.push_to)
            if station.unit.pushes and address and address != station.push_address:
                station.push_address = address
                station.simulator.push_to(address)

    def site(self) -> dict[str, Any]:
        """The site file: what a connector needs to know."""
        config = self.platform.config
        terminals = []
        for station in self.stations.values():
            unit = station.unit
            entry: dict[str, object] = {"name": unit.name, "kind": unit.kind, "serial": unit.serial}
            if station.address:
                entry |= station.address._asdict() | {"username": station.terminal.username, "password": unit.password}
            if push_to := station.push_address or unit.spec.push_to:
                entry["push_to"] = str(push_to)
            terminals.append(entry | station.simulator.site_extras())
        platform = {"url": f"http://{config.listen}", "key": config.key, "secret": config.secret, "token": config.token}
        return {"zone": str(self.script.scenario.zone), "platform": platform, "terminals": terminals}

    def hinder(self, of: str, why: str, seconds: float, lift: Callable[[], object]) -> None:
        """Records that `of` cannot do its part, and calls `lift` after `seconds` or when all faults lift."""
        span = Span(of, self.world.now(), None, why)
        self.history.spans.append(span)

        def end() -> None:
            if span.end is None:
                span.end = self.world.now()
                del self._lifts[end]
                lift()

        self._lifts[end] = None
        if seconds:
            self.world.cue(self.world.monotonic() + seconds, end)
        else:
            end()

    async def take_down(self, name: str, why: str, seconds: float, meanwhile: Callable[[], None] | None = None) -> None:
        """Stops the connector or the platform, and starts it again after `seconds`."""
        daemon = self.daemon(name)
        if daemon is None:
            return

        async def bring_up() -> None:
            async with self._switching:
                self._stops[name] -= 1
                if not self._stops[name]:
                    await daemon.start()

        async with self._switching:
            self._stops[name] += 1
            await daemon.stop()
        if meanwhile:
            meanwhile()
        self.hinder(name, why, seconds, (lambda: self.world.hold(bring_up())) if seconds else lambda: None)
        if not seconds:
            await bring_up()

    def lift_faults(self) -> None:
        for end in list(self._lifts):
            end()
        for daemon in filter(None, (self.platform, self.connector)):
            daemon.disarm_crash()
        for name in ("platform", *self.stations):
            self.link(name).disarm()
        self.history.unfired += self.unfired.values()
        self.unfired.clear()

    def sample(self) -> None:
        """Notes how far each clock is from the truth, for the timeline."""
        now, samples = self.world.now(), self.history.samples
        samples.append(Sample(now, "pc", None, self.pc.skew))
        for station, _ in zip(self.stations.values(), range(_SAMPLED_TERMINALS), strict=False):
            samples.append(Sample(now, "screen", station.unit.name, station.screen_error()))
            lead = self.connector.inside("watermark_lead", station.unit.serial) if self.connector else None
            if lead is not None:
                samples.append(Sample(now, "watermark", station.unit.name, lead))

    async def write_up(self) -> History:
        """The history up to now."""
        history = self.history
        history.rows = await self.connector.rows() if self.connector else self.platform.rows()
        history.end = self.world.now()
        for station in self.stations.values():
            station.write_up()
        self.platform.write_up(history)
        return history

    async def close(self) -> None:
        await self.world.held.stop()
        if self.connector:
            await self.connector.stop()
        for station in self.stations.values():
            await station.simulator.close()
        if "platform" in self.__dict__:
            await self.platform.stop()
            self.platform.close()
