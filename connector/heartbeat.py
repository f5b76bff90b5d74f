"""Tells the platform how things stand, and takes its commands."""

import sqlite3

from ..timebase.durations import spell_clock_error
from ..timebase.moments import MINUTE, Instant
from ..wire import platform_api as api
from .context import Context, log
from .platform_client import KeyRefused, PlatformError
from .poller import Poller

_PC_TOLERANCE = 2 * MINUTE


class Heartbeat:
    def __init__(self, context: Context, pollers: dict[str, Poller]) -> None:
        self._context = context
        self._pollers = pollers
        self._started = context.pc.monotonic()
        self._pc_is_off = False
        self._declined: set[int] = set()

    async def beat(self) -> float:
        """Returns how long to wait before the next one."""
        config = self._context.config
        try:
            await self._exchange()
        except (PlatformError, sqlite3.Error) as error:
            log.warning("the heartbeat failed: %s", error)
            return config.heartbeat if isinstance(error, KeyRefused) else min(config.poll, config.heartbeat)
        return config.heartbeat

    async def _exchange(self) -> None:
        context, pollers = self._context, self._pollers
        notices = context.spool.notices(api.BATCH_LIMIT)
        done = sorted(self._declined.union(*(poller.done for poller in pollers.values())))
        statuses = [poller.status() for poller in pollers.values()]
        message = api.Heartbeat.model_construct(terminals=statuses, notices=notices, done=done)
        orders = await context.platform.post(api.HEARTBEAT, message, api.Orders)
        if notices:
            context.spool.drop_notices(notices[-1].id)
        for poller in pollers.values() if done else ():
            poller.done.difference_update(done)
        self._declined.clear()
        for command in orders.commands:
            if command.terminal in pollers:
                pollers[command.terminal].order(command)
            else:
                self._declined.add(command.id)
                context.report("command-declined", None, f"no {command.action}: {command.terminal} is not polled here")
        now = context.time.now()
        if now is None:
            raise PlatformError("its answer has no believable Date header, and nothing is sent until its time is known")
        self._note_added(orders, now)
        self._check_pc(now)
        context.uplink_alarm.ring()

    def _note_added(self, orders: api.Orders, now: Instant) -> None:
        context = self._context
        started = now - (context.pc.monotonic() - self._started)
        new = {
            serial: min(started, Instant(orders.added.get(serial, float(started))))
            for serial in self._pollers
            if serial not in context.added
        }
        if new:
            context.spool.put_added(new)
            context.added |= new

    def _check_pc(self, now: Instant) -> None:
        error = self._context.pc.now() - now
        is_off = abs(error) > _PC_TOLERANCE
        if is_off and not self._pc_is_off:
            text = f"this PC's clock is {spell_clock_error(error)}; it is not used"
            self._context.report("pc-clock", None, text)
        self._pc_is_off = is_off
