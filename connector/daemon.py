"""The reference connector, assembled."""

import asyncio

from ..network.interface import Address, Network
from ..runtime.database import Database
from ..runtime.parts import Parts, standard_parts
from ..runtime.tasks import Tasks
from ..timebase.clock import Alarm, Clock
from ..timebase.zones import Zone
from .config import ConnectorConfig, PushKind
from .context import Context, log
from .heartbeat import Heartbeat
from .interpreter import Interpreter
from .listeners import Listeners
from .platform_client import PlatformClient
from .platform_time import PlatformTime
from .poller import Poller
from .position import Tracker
from .spool import Spool
from .uplink import Uplink

_WAIT_FOR_TIME = 0.5  # of wire time; a platform that is slow or down must not hold up the first read


class Connector:
    def __init__(
        self, config: ConnectorConfig, pc: Clock, network: Network, database: Database, parts: Parts = standard_parts
    ) -> None:
        zone = self.office_zone(config)
        spool = parts(Spool)(database)
        time = parts(PlatformTime)(pc)
        self.context = context = Context(
            config=config,
            zone=zone,
            pc=pc,
            network=network,
            parts=parts,
            tasks=Tasks(),
            spool=spool,
            time=time,
            platform=parts(PlatformClient)(config.platform, time, network, config.timeout),
            tracker=parts(Tracker)(),
            interpreter=parts(Interpreter)(zone),
            uplink_alarm=Alarm(pc),
            added=spool.added(),
        )
        self.pollers = {each.serial: parts(Poller)(context, each) for each in config.terminals if each.polled}
        self._listeners = Listeners(context)

    def office_zone(self, config: ConnectorConfig) -> Zone:
        return config.zone

    async def start(self) -> dict[PushKind, Address]:
        """Returns where it listens for the terminals that push."""
        listening = await self._listeners.start()
        self.context.tasks.spawn(self._run())
        log.info("reading %d terminals every %g s", len(self.pollers), self.context.config.poll)
        return listening

    async def _run(self) -> None:
        context = self.context
        started = context.pc.monotonic()
        heartbeat = Heartbeat(context, self.pollers)
        first_beat = context.tasks.spawn(heartbeat.beat())
        await asyncio.wait([first_beat], timeout=_WAIT_FOR_TIME)
        for poller in self.pollers.values():
            context.tasks.spawn(poller.run(started))
        context.tasks.spawn(context.parts(Uplink)(context).run())
        pause = await first_beat
        while True:
            await context.pc.sleep(pause)
            pause = await heartbeat.beat()

    async def stop(self) -> None:
        await self.context.tasks.stop()
        await self._listeners.stop()
        for poller in self.pollers.values():
            await poller.reader.shut_down()
        await self.context.platform.close()
        log.info("stopped")
