"""The platform stub, assembled."""

import logging
import sqlite3
from collections import Counter
from typing import NamedTuple

from ..network import tls
from ..network.http_server import HttpServer
from ..network.interface import Address, Network
from ..runtime.database import Database
from ..runtime.parts import Parts, standard_parts
from ..runtime.tasks import Tasks
from ..timebase.clock import Clock
from ..timebase.moments import Instant, Wall
from ..wire.punches import Direction
from .api import Api
from .config import PlatformConfig
from .ingest import Ingest
from .site import Site
from .sweep import SWEEP_EVERY, Sweep

log = logging.getLogger("punchbench.platform")
log.addHandler(logging.NullHandler())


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
        self.ingest = parts(Ingest)(database, clock, config.zone)
        self._sweep = parts(Sweep)(database, self.site, config.zone)
        self._server = HttpServer(Api(self).handle)
        self._tasks = Tasks()

    async def start(self, network: Network) -> Address:
        config = self.config
        context = tls.server_context_from(config.certificate, config.private_key) if config.certificate else None
        address = await self._server.listen(network, config.listen, context)
        self._tasks.spawn(self._sweep_hourly())
        log.info("listening on %s://%s", "https" if context else "http", address)
        return address

    async def _sweep_hourly(self) -> None:
        while True:
            await self.clock.sleep(SWEEP_EVERY)
            try:
                self._sweep.run(self.clock.now())
            except sqlite3.Error as error:
                log.warning("the sweep failed: %s", error)

    def stored(self) -> list[StoredPunch]:
        """Every punch from a terminal, parked or not, in the order of arrival."""
        rows = self.database.query("SELECT terminal, user, time, direction, received, 0 FROM punches ORDER BY id")
        return list(map(StoredPunch._make, rows))

    async def stop(self) -> None:
        await self._server.close()
        await self._tasks.stop()
        log.info("stopped")
