"""The platform stub, assembled."""

import asyncio
import logging
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..network import tls
from ..network.http_server import HttpServer
from ..network.interface import Address, Network
from ..runtime.database import Database
from ..runtime.parts import Parts, standard_parts
from ..runtime.tasks import Tasks
from ..timebase.clock import Alarm, Clock
from ..timebase.moments import DAY, HOUR, MINUTE, Instant, Wall, midnight
from ..wire.punches import Direction
from .api import Api
from .config import PlatformConfig
from .day_book import DayBook
from .days.rules import DayRules
from .directory import Directory
from .health import Health
from .ingest import Ingest
from .site import Site
from .sweep import SWEEP_EVERY, Sweep

log = logging.getLogger("punchbench.platform")
log.addHandler(logging.NullHandler())

NIGHTLY_AT = HOUR + 30 * MINUTE


@contextmanager
def _surviving(job: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        log.warning("the %s failed: %s", job, error)


class StoredPunch(NamedTuple):
    terminal: str
    user: str
    time: Wall
    direction: Direction
    received: Instant
    parked: bool


class Platform:
    def __init__(self, config: PlatformConfig, clock: Clock, database: Database, parts: Parts = standard_parts) -> None:
        self.config = config
        self.clock = clock
        self.database = database
        self.traffic: Counter[str] = Counter()
        self.site = Site(database, clock, config.zone)
        self._rebuild_due = Alarm(clock)
        self.day_book = parts(DayBook)(database, parts(DayRules)(), self._rebuild_due)
        self.directory = parts(Directory)(database, self.day_book)
        self.ingest = parts(Ingest)(database, clock, config, self.directory, self.day_book)
        self.health = Health(database, clock, self.directory, config.offline_after)
        self._sweep = parts(Sweep)(database, self.site, config.zone)
        self._server = HttpServer(Api(self).handle)
        self._tasks = Tasks()

    async def start(self, network: Network) -> Address:
        config = self.config
        context = tls.server_context_from(config.certificate, config.private_key) if config.certificate else None
        address = await self._server.listen(network, config.listen, context)
        for job in (self._sweep_hourly, self._rebuild_queued, self._rebuild_nightly):
            self._tasks.spawn(job())
        log.info("listening on %s://%s", "https" if context else "http", address)
        return address

    async def _sweep_hourly(self) -> None:
        while True:
            await self.clock.sleep(SWEEP_EVERY)
            with _surviving("sweep"):
                self._sweep.run(self.clock.now())

    async def _rebuild_queued(self) -> None:
        """Pauses in proportion to its work, so that a day of very many punches is not read again for each one."""
        while True:
            effort = 0
            with _surviving("rebuild"):
                while done := self.day_book.work():
                    effort += done
                    await asyncio.sleep(0)
            await self.clock.sleep(min(effort, HOUR))
            await self._rebuild_due.sleep(None)

    async def _rebuild_nightly(self) -> None:
        zone = self.config.zone
        today = midnight(zone.wall(self.clock.now()) - NIGHTLY_AT)
        while True:
            today += DAY
            await self.clock.sleep(max(0, zone.instant(today + NIGHTLY_AT) - self.clock.now()))
            with _surviving("nightly rebuild"):
                self.day_book.queue_everyone(today - DAY)

    def stored(self) -> list[StoredPunch]:
        """Every punch from a terminal, parked or not, in the order of arrival."""
        rows = self.database.query(
            "SELECT terminal, user, time, direction, received, employee IS NULL FROM punches"
            " WHERE +terminal IS NOT NULL ORDER BY id"
        )
        return list(map(StoredPunch._make, rows))

    async def stop(self) -> None:
        await self._server.close()
        await self._tasks.stop()
        log.info("stopped")
