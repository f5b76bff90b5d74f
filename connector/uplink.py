"""Sends judged punches from the spool to the platform."""

import sqlite3
from itertools import groupby

from ..timebase.moments import HOUR, Instant, Wall, midnight
from ..wire import platform_api as api
from .context import Context, log
from .platform_client import KeyRefused, PlatformError
from .spool import WaitingPunch

_REALTIME_AGE = 20 * HOUR  # well inside the platform's 24 h, which discards older real-time punches
_READ_AHEAD = 10 * api.BATCH_LIMIT


class Uplink:
    def __init__(self, context: Context) -> None:
        self.context = context

    def is_history(self, time: Wall, now: Wall) -> bool:
        return now - time > _REALTIME_AGE

    async def run(self) -> None:
        context = self.context
        while True:
            pause = None
            try:
                while (now := context.time.now()) is not None and (punches := context.spool.waiting(_READ_AHEAD)):
                    await self._send_all(punches, now)
            except (PlatformError, sqlite3.Error) as error:
                log.warning("punches stay in the spool: %s", error)
                pause = context.config.heartbeat if isinstance(error, KeyRefused) else context.config.poll
            await context.uplink_alarm.sleep(pause)

    async def _send_all(self, punches: list[WaitingPunch], now: Instant) -> None:
        """History goes up one day to a request."""
        wall = self.context.zone.wall(now)
        for day, run in groupby(
            punches, lambda punch: midnight(punch.time) if self.is_history(punch.time, wall) else None
        ):
            batch = list(run)
            for start in range(0, len(batch), api.BATCH_LIMIT):
                await self._send(batch[start : start + api.BATCH_LIMIT], historical=day is not None)

    async def _send(self, punches: list[WaitingPunch], *, historical: bool) -> None:
        context, zone = self.context, self.context.zone
        message = api.PunchBatch.model_construct(
            mode="historical" if historical else "realtime",
            punches=[
                api.Punch.model_construct(
                    terminal=terminal,
                    user=user,
                    time=time,
                    direction=direction,
                    offset=zone.offset_for(time),
                )
                for _, terminal, user, time, direction in punches
            ],
        )
        results = await context.platform.deliver(api.PUNCHES, message, len(punches))
        refused = {punch.id for punch, result in zip(punches, results, strict=True) if result in api.REFUSED}
        with context.spool.database.transaction():
            context.spool.mark_sent(punch.id for punch in punches if punch.id not in refused)
            if refused:
                context.spool.keep_aside(refused)
                context.report("punch-refused", None, f"kept aside {len(refused)} punches that the platform refused")
        log.info("sent %d punches%s", len(punches), " as history" * historical)
