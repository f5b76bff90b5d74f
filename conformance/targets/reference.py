"""The reference connector as a target, in the virtual world."""

from collections.abc import Callable, Collection
from typing import get_args

from ...connector import spool
from ...connector.config import ConnectorConfig, PushKind
from ...connector.daemon import Connector
from ...connector.position import Position
from ...network.interface import LOOPBACK, Address
from ...runtime.database import Database, connect
from ...scenarios.faults import Crash
from ...scenarios.fields import Ability
from ...scenarios.script import Script
from ...stage.crashes import MortalDatabase
from ...stage.daemons import ConnectorUnderTest
from ...stage.history import History, Row
from ...stage.link import Link
from ...stage.performance import Progress, perform
from ...stage.stage import Stage
from ...stage.wire_log import WireLog
from ...stage.worlds import World, run_virtual
from ...wire.punches import Kind
from ..reverts import parts_without
from .target import Target


def _may_crash(script: Script) -> bool:
    return any(
        (action == "crash" and value.of == "connector") or (action == "fault" and value.do == "crash_connector")
        for _, action, value in script.cues
    )


class ReferenceConnector(ConnectorUnderTest):
    def __init__(self, stage: Stage, reverted: Collection[str]) -> None:
        self._stage = stage
        self._reverted = reverted
        self._until_upgrade = stage.script.scenario.connector.before_upgrade
        self._connection = connect(None, spool.SCHEMA)
        # A cable of its own lets a crash silence it at once. That costs time, so it has one only if it may crash.
        self._link = Link("connector", stage.world, WireLog(), repr) if _may_crash(stage.script) else None
        self._database = MortalDatabase(self._connection, self._link)
        self._running: Connector | None = None
        self.config = self._configure()
        for unit in stage.script.units.values():
            if unit.spec.watermark is not None:
                spool.Spool(Database(self._connection)).put_position(unit.serial, Position(unit.spec.watermark))

    def _configure(self) -> ConnectorConfig:
        script, site = self._stage.script, self._stage.site()
        for entry, unit in zip(site["terminals"], script.units.values(), strict=True):
            entry.pop("push_to", None)
            if unit.spec.handover is not None:
                entry["handover"] = unit.spec.handover
        pushers = {unit.kind for unit in script.units.values() if unit.pushes}
        listen = {kind: Address(LOOPBACK, 0) for kind in get_args(PushKind) if kind in pushers}
        options = {name: value for name, value in script.scenario.connector if value is not None}
        del options["before_upgrade"]
        return ConnectorConfig.model_validate(site | options | {"listen": listen, "zone": script.scenario.zone})

    async def start(self) -> None:
        stage, parts = self._stage, parts_without([*self._reverted, *self._until_upgrade])
        self._running = parts(Connector)(
            self.config, stage.pc, self._link or stage.world.network, self._database, parts
        )
        listening = await self._running.start()
        self.config = self.config.model_copy(update={"listen": listening})
        stage.point_pushers(listening)

    async def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            await running.stop()
        self._database = self._database.next_life()

    def kill(self) -> bool:
        return self._running is not None and self._database.kill()

    def upgrade(self) -> None:
        self._until_upgrade = []

    def arm_crash(self, crash: Crash, died: Callable[[], None]) -> None:
        self._database.arm(crash, died)

    def disarm_crash(self) -> None:
        self._database.disarm()

    async def rows(self) -> list[Row]:
        return self._stage.platform.rows()

    def inside(self, measure: str, serial: str | None) -> float | None:
        if self._running is None or serial is None:
            return None
        context, now = self._running.context, self._stage.world.now()
        if measure == "kept_aside":
            return context.spool.count_aside(serial)
        if measure == "time_error":
            return context.time.guess() - now
        poller = self._running.pollers.get(serial)
        watermark = poller.cursor.position.watermark if poller else None
        return None if watermark is None else watermark - self._stage.history.zone.wall(now)

    def close(self) -> None:
        self._connection.close()


class ReferenceTarget(Target):
    name = "reference"
    kinds = get_args(Kind)
    abilities: Collection[Ability] = get_args(Ability)

    def __init__(self, reverted: Collection[str] = ()) -> None:
        self.reverted = list(reverted)
        self.replay_options = f"--revert {','.join(reverted)}" if reverted else ""

    def play(self, script: Script, progress: Progress | None) -> History:
        return run_virtual(script.start, lambda world: self.play_in(world, script, progress))

    async def play_in(self, world: World, script: Script, progress: Progress | None = None) -> History:
        stage = Stage(script, world, parts_without(self.reverted))
        connector = None
        try:
            await stage.open_terminals(lambda unit: Address(LOOPBACK, 0))
            await stage.platform.start()
            stage.connector = connector = ReferenceConnector(stage, self.reverted)
            stage.abilities = self.abilities_in(script)
            stage.history.poll = connector.config.poll
            return await perform(stage, progress)
        finally:
            await stage.close()
            if connector:
                connector.close()

    def abilities_in(self, script: Script) -> Collection[Ability]:
        sets_clocks = script.scenario.connector.set_clocks is not False
        return [ability for ability in self.abilities if sets_clocks or ability != "sets-clocks"]
