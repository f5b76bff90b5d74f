"""The platform stub on stage."""

from collections.abc import Callable

from ..network.interface import Address
from ..platform_stub.config import PlatformConfig
from ..platform_stub.schema import SCHEMA
from ..platform_stub.service import Platform
from ..runtime.database import connect
from ..runtime.parts import Parts
from ..scenarios.faults import Crash
from ..scenarios.script import Script
from .crashes import MortalDatabase
from .daemons import Daemon
from .history import History, Row
from .link import Link


class PlatformHost(Daemon):
    def __init__(self, script: Script, link: Link, address: Address, secret: str, token: str, parts: Parts) -> None:
        self._script = script
        self._link = link
        self._parts = parts
        self._connection = connect(None, SCHEMA)
        self.config = PlatformConfig(
            zone=script.scenario.zone, listen=address, key="punchbench", secret=secret, token=token
        )
        self._assemble()
        self._is_running = False

    def _assemble(self) -> None:
        self._database = MortalDatabase(self._connection)
        self.service = Platform(self.config, self._link.world, self._database, self._parts)

    async def start(self) -> None:
        address = await self.service.start(self._link)
        self.config = self.config.model_copy(update={"listen": address})
        self._is_running = True

    async def stop(self) -> None:
        if self._is_running:
            self._is_running = False
            await self.service.stop()
            traffic = self.service.traffic
            self._assemble()
            self.service.traffic = traffic

    def arm_crash(self, crash: Crash, died: Callable[[], None]) -> None:
        self._database.arm(crash, died)

    def disarm_crash(self) -> None:
        self._database.disarm()

    def refuse_secret(self, refusing: bool) -> None:
        self.service.config = self.config.model_copy(update={"secret": self.config.secret + "!" * refusing})

    def rows(self) -> list[Row]:
        names = {unit.serial: unit.name for unit in self._script.units.values()}
        return [
            Row(
                names.get(row.terminal, row.terminal), row.user, row.time, row.direction, row.received, bool(row.parked)
            )
            for row in self.service.stored()
        ]

    def write_up(self, history: History) -> None:
        history.heartbeats = self.service.traffic["heartbeats"]
        history.last_heartbeat = self.service.site.last_heartbeat()
        history.alerts = [(alert.at, alert.code, alert.text) for alert in self.service.site.alerts()]

    def close(self) -> None:
        self._connection.close()
