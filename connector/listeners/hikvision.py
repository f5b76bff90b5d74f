"""Hears a Hikvision's `httpHosts` push. The terminal is usually polled too, and both paths must give one time."""

import base64
import sqlite3

from aiohttp import web

from ...timebase.moments import Wall, format_wall
from ...wire import platform_api as api
from ...wire.hikvision.events import Event
from ...wire.hikvision.notifications import PUSH_PATH, decode_push
from ..context import log
from ..spool import ReadPunch
from .forwarder import checked_serial
from .http_listener import HttpListener, Reply


class HikvisionListener(HttpListener):
    async def answer(self, request: web.BaseRequest, body: bytes) -> Reply:
        push = decode_push(body)
        named = request.path.removeprefix(PUSH_PATH) if request.path.startswith(PUSH_PATH) else ""
        serial, event = checked_serial(named or push.mac_address), push.event
        if event is None:
            self.forwarder.note_alive(serial)
        if event is None or not event.is_punch:
            return Reply(200)
        try:
            if event.digits is not None and self._is_polled(serial) and not self._fix_time(serial, event, event.digits):
                return Reply(200)  # it stays in the terminal's log, and the poll delivers it
        except sqlite3.Error as error:
            log.warning("a pushed punch stays on %s: %s", serial, error)
            return Reply(503)
        record = api.TimeLog(
            terminal=serial,
            trans_id=str(event.serial),
            user=event.user,
            time=push.time if event.digits is None else format_wall(event.digits),
            direction=event.direction,
            photo=None if push.picture is None else base64.b64encode(push.picture).decode(),
        )
        return Reply(200 if await self.forwarder.deliver([record]) else 503)

    def _is_polled(self, serial: str) -> bool:
        return any(terminal.serial == serial for terminal in self.context.config.terminals)

    def _fix_time(self, serial: str, event: Event, digits: Wall) -> bool:
        """Settles that a punch goes by its digits, unless a poll has converted it or may have to.

        Only a poll can tell that a terminal is on NTP in a wrong zone. The spool keeps the first time that it is given
        for a punch, so once the digits are there, no later poll can send another time.
        """
        spool, zone = self.context.spool, self.context.zone
        if event.label not in (None, zone.offset_for(digits)):
            sighting = spool.position(serial).sighting
            if sighting is None or sighting.reading.ntp:
                return False
        spool.put_punches(serial, [ReadPunch(event.user, event.key, digits, event.direction, None, False)])
        synced = spool.synced_instant(serial, event.key, event.user)
        return synced is None or zone.wall(synced) == digits
