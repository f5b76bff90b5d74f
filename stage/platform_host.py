"""The platform stub on stage."""

from collections.abc import Callable, Iterable

from ..network.interface import Address
from ..platform_stub.config import PlatformConfig
from ..platform_stub.schema import SCHEMA
from ..platform_stub.service import Platform
from ..runtime.database import Database, connect
from ..runtime.parts import Parts
from ..scenarios.faults import Crash
from ..scenarios.script import Script
from ..scenarios.steps import Map, PhonePunch
from ..scenarios.units import Unit
from ..timebase.moments import date_of
from ..wire.operator_api import Employee, Event, Mapping
from .crashes import MortalDatabase
from .daemons import Daemon
from .history import Day, History, Row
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
        self._database = MortalDatabase(self._connection, link)
        self._is_running = False
        # The scenario's own hand on the database, which works whether the platform is up, down or about to crash.
        self.desk = Platform(self.config, link.world, Database(self._connection), parts)
        self._met = set(script.employee_of)
        self._unmapped = {user for user, code in script.employee_of.items() if code is None}
        self._unclaimed = {unit.name for unit in script.units.values() if not unit.spec.claimed}
        with self.desk.database.transaction():
            self._register()
        self._assemble()

    def _register(self) -> None:
        script, directory = self._script, self.desk.directory
        declared = script.scenario.employees
        directory.claim([unit.serial for unit in script.units.values() if unit.spec.claimed])
        directory.put_employees(
            [Employee(code=code, roster=spec.roster, night_shift=spec.night_shift) for code, spec in declared.items()]
        )
        by_suffix = {id for spec in declared.values() for user in spec.punches_as for id in script.wire_ids(user)}
        owners = script.employee_of.items()
        directory.put_mappings([Mapping(user=id, employee=code) for id, code in owners if code and id not in by_suffix])
        self.meet(script.users())

    def meet(self, users: Iterable[str]) -> None:
        """A user whom the scenario does not declare is an employee with the same code."""
        if new := set(users) - self._met:
            self._met |= new
            self._employ(new)

    def _employ(self, codes: set[str]) -> None:
        directory = self.desk.directory
        directory.put_employees([Employee(code=code) for code in sorted(codes) if not directory.is_employee(code)])

    def map(self, step: Map) -> None:
        ids, code = self._script.wire_ids(step.user), step.employee or step.user
        self._met.update(ids)
        self._unmapped.difference_update(ids)
        self._employ({code})
        self.desk.directory.put_mappings([Mapping(user=id, employee=code) for id in ids])

    def claim(self, unit: Unit) -> None:
        self._unclaimed.discard(unit.name)
        self.desk.directory.claim([unit.serial])

    def punch_from_phone(self, step: PhonePunch) -> None:
        self._employ({step.employee})
        self.desk.ingest.take_event(Event(employee=step.employee, direction=step.direction))

    def days(self, employee: str | None = None) -> list[Day]:
        records = self.desk.day_book.days(employee)
        return [Day(day.employee, str(date_of(day.day)), day.first, day.last) for day in records]

    def _assemble(self) -> None:
        self.service = Platform(self.config, self._link.world, self._database, self._parts)

    async def start(self) -> None:
        self._is_running = True  # first, since a crash may strike while it starts
        address = await self.service.start(self._link)
        self.config = self.config.model_copy(update={"listen": address})

    async def stop(self) -> None:
        if self._is_running:
            self._is_running = False
            await self.service.stop()
            self._database = self._database.next_life()
            traffic = self.service.traffic
            self._assemble()
            self.service.traffic = traffic

    def arm_crash(self, crash: Crash, died: Callable[[], None]) -> None:
        self._database.arm(crash, died)

    def disarm_crash(self) -> None:
        self._database.disarm()

    def kill(self) -> bool:
        return self._is_running and self._database.kill()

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
        history.unmapped, history.unclaimed = set(self._unmapped), set(self._unclaimed)
        history.days = self.days()
        history.heartbeats = self.service.traffic["heartbeats"]
        history.last_heartbeat = self.service.site.last_heartbeat()
        history.alerts = [(alert.at, alert.code, alert.text) for alert in self.service.site.alerts()]

    def close(self) -> None:
        self._connection.close()
