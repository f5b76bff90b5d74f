"""The server that ZKTeco ADMS terminals call.

A terminal sets its clock to the `Date` of an answer plus the `TimeZone` of its last handshake. So an answer has a date
only when the platform's time is known and that terminal is known to hold the office's present offset.
"""

from itertools import count

from aiohttp import web

from ...timebase.moments import Instant
from ...wire import platform_api as api
from ...wire.errors import WireError
from ...wire.zkteco.adms import text, uploads
from ...wire.zkteco.adms.commands import Command, encode_command
from ...wire.zkteco.adms.handshake import decode_zone, encode_options, encode_zone
from ...wire.zkteco.adms.uploads import Operation
from ..context import Context
from .forwarder import Forwarder, checked_serial
from .http_listener import HttpListener, Reply

_OPTIONS = {
    # A stamp that is a time skips punches once a clock goes back. With none, such firmware sends its whole log.
    "ATTLOGStamp": "None",
    "OPERLOGStamp": "None",
    "ErrorDelay": 60,
    "Delay": 30,
    "Realtime": 1,
    "TransInterval": 1,
    "TransFlag": "TransData AttLog\tOpLog",
    "Encrypt": "None",
    "ServerVer": "2.4.1",
    "PushProtVer": "2.4.1",
}
_ACTIONS: dict[int | None, str] = {
    Operation.POWER_ON: "PowerOn",
    Operation.ALARM: "Alarm",
    Operation.ENROL_FINGER: "EnrollUserFP",
    Operation.ENROL_PASSWORD: "EnrollUserPWD",
    Operation.ENROL_CARD: "EnrollUserCard",
    Operation.DELETE_USER: "DeleteUser",
    Operation.CLEAR_DATA: "ClearData",
    Operation.SET_CLOCK: "SetTime",
}
_ACCESS_CONTROL_TABLES = ("RTLOG", "TRANSACTION")  # they hold punches, so an OK would lose them
_SERIALS_KEPT = 100_000


def _records(serial: str, table: str, body: bytes) -> list[api.TimeLog]:
    if table == uploads.ATTLOG:
        return [
            api.TimeLog(terminal=serial, user=user, time=time, direction=direction)
            for user, time, direction in uploads.decode_punches(body)
        ]
    if table == uploads.OPERLOG:
        return [
            api.TimeLog(
                terminal=serial,
                event="alarm" if line.operation == Operation.ALARM else "admin",
                action=_ACTIONS.get(line.operation, f"Operation{line.operation}"),
                admin=line.admin,
                time=line.time,
                user=line.user,
            )
            for line in uploads.decode_operations(body)
        ]
    if not table or table in _ACCESS_CONTROL_TABLES:
        raise WireError(f"table {table!r} is not served; set the terminal to attendance push")
    return []


class AdmsListener(HttpListener):
    body_limit = 2 << 20

    def __init__(self, context: Context, forwarder: Forwarder) -> None:
        super().__init__(context, forwarder)
        self._zones: dict[str, int] = {}  # the TimeZone that each terminal was last given
        self._command_ids = count(1)

    async def answer(self, request: web.BaseRequest, body: bytes) -> Reply:
        path = request.path.removesuffix(".aspx")
        if path not in (text.CDATA, text.GET_REQUEST, text.DEVICE_CMD, text.PING):
            return Reply(404, "not found")
        serial = checked_serial(request.query.get("SN", ""))
        self.forwarder.note_alive(serial)
        if path == text.CDATA and request.method == "POST":
            return await self._upload(serial, request.query.get("table", "").upper(), body)
        if path == text.CDATA:
            return await self._shake_hands(serial)
        now = self.context.time.now()
        if path == text.GET_REQUEST and now is not None and self._zones.get(serial) != self.time_zone(now):
            return Reply(200, encode_command(Command(str(next(self._command_ids)), "CHECK")))  # shake hands again
        return Reply(200, "OK", self._date_for(serial))

    def time_zone(self, now: Instant) -> int:
        return encode_zone(self.context.zone.offset_at(now))

    def _date_for(self, serial: str) -> Instant | None:
        now = self.context.time.borne_out()
        if now is None or not self.context.config.set_clocks or self._zones.get(serial) != self.time_zone(now):
            return None
        return now + (self.context.zone.offset_at(now) - decode_zone(str(self._zones[serial])))

    async def _shake_hands(self, serial: str) -> Reply:
        for _ in range(2):
            if self.context.time.borne_out() is None:
                await self.forwarder.deliver([api.TimeLog(terminal=serial, event="keepalive")])  # for its Date
        if (now := self.context.time.now()) is None:
            return Reply(503, "the platform's time is not known yet")
        if len(self._zones) >= _SERIALS_KEPT:
            self._zones.clear()
        zone = self._zones[serial] = self.time_zone(now)
        return Reply(200, encode_options(serial, _OPTIONS | {"TimeZone": zone}), self._date_for(serial))

    async def _upload(self, serial: str, table: str, body: bytes) -> Reply:
        if not await self.forwarder.deliver(_records(serial, table, body)):
            return Reply(503, "the platform has not accepted these")
        is_counted = table in (uploads.ATTLOG, uploads.OPERLOG)
        return Reply(200, f"OK:{len(text.lines_of(body))}" if is_counted else "OK", self._date_for(serial))
