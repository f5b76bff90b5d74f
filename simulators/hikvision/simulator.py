"""A Hikvision terminal: how answers are framed, and what goes into the log."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar
from urllib.parse import quote
from wsgiref.handlers import format_date_time

from aiohttp import web

from ...network.interface import Address, Network
from ...timebase.clock import Timer
from ...timebase.moments import HOUR, Wall
from ...wire.hikvision import events, status
from ...wire.hikvision.documents import JSON, XML
from ...wire.hikvision.events import LONGEST_USER
from ...wire.hikvision.firmware import CAPACITY, HikvisionFirmware
from ...wire.hikvision.notifications import PUSH_PATH
from ...wire.hikvision.status import Refusal, Status
from ...wire.http_reply import http_reply, request_line
from ..http_terminal import HttpTerminal, Stream
from ..log import Record
from ..terminal import Terminal
from . import hosts
from .calls import Call, Reply
from .clock import NTP_SERVER
from .index import EventIndex, Matches
from .login import Login
from .routes import endpoint_for, form_of
from .storage import OVERWRITING
from .stream import Streams

_DOOR_TIME = 5
_FIXED_HEADERS = "Connection: close\r\nX-Frame-Options: SAMEORIGIN\r\nCache-Control: no-store\r\nPragma: no-cache"
_NOISE = {
    "refused": events.NO_PERMISSION,
    "stranger": events.FACE_FAILED,
    "door": events.EXIT_BUTTON,
    "alarm": events.TAMPER,
}
_http_date = lru_cache(maxsize=8)(format_date_time)


class HikvisionSimulator(HttpTerminal[HikvisionFirmware]):
    __slots__ = (
        *("_login", "_timers"),
        *("details", "hosts", "index", "last_page", "ntp_server", "pushers", "searches"),
        *("started", "storage", "streams"),
    )

    firmware_type = HikvisionFirmware
    usual_capacity: ClassVar[int] = CAPACITY

    def __init__(self, terminal: Terminal, firmware: HikvisionFirmware, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        log = terminal.log
        log.next_number = max(1, log.next_number)
        if log.capacity == CAPACITY:
            log.capacity = firmware.capacity
        log.evict = firmware.evict if log.capacity == CAPACITY or "evict" in firmware.model_fields_set else 1
        self.index = EventIndex(log, by_time=firmware.order == "time")
        self.last_page: tuple[dict[str, object], Reply] | None = None
        self.searches: dict[str, Matches] = {}
        self.details: dict[int, dict[str, Any]] = {}  # what has been written about each person, by slot
        self.ntp_server = NTP_SERVER
        self.storage = OVERWRITING
        self.streams = Streams()
        self.hosts: dict[int, hosts.Host] = {}
        self.pushers: dict[int, hosts.Pusher] = {}
        self.started = terminal.time.monotonic()
        self._login: Login | None = None
        self._timers: dict[str, Timer] = {}

    @classmethod
    def wire_user(cls, firmware: HikvisionFirmware, user: str) -> str:
        if len(user) > LONGEST_USER:
            raise ValueError(f"user id {user!r} is longer than the {LONGEST_USER} characters that a Hikvision holds")
        return user

    @property
    def login(self) -> Login:
        if self._login is None:  # made at the first request, so that an idle terminal is small
            self._login = Login(self)
        return self._login

    @property
    def https(self) -> bool:
        return self.firmware.https

    async def listen(self, address: Address) -> Address:
        if self.firmware.ntp_noise:
            self.schedule("sync", self.terminal.clock.sync_interval, self._sync)
        return await super().listen(address)

    async def close(self) -> None:
        for name in list(self._timers):
            self.cancel(name)
        while self.pushers:
            await self.pushers.popitem()[1].uploader.close()
        await super().close()

    def push_to(self, address: Address) -> None:
        hosts.configure(self, 1, hosts.Host(address, PUSH_PATH + quote(self.terminal.serial, safe=""), "HTTP"))

    def queued(self) -> int:
        return sum(len(pusher.uploader.waiting) for pusher in self.pushers.values())

    def drain_time(self) -> float:
        return hosts.RESEND + hosts.TIMEOUT + self.queued() if self.pushers else 0

    def schedule(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        def due() -> None:
            del self._timers[name]
            action()

        self.cancel(name)
        self._timers[name] = self.terminal.time.call_later(seconds, due)

    def cancel(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()

    def answer(self, request: web.BaseRequest, body: bytes | None) -> bytes | Stream:
        if refused := self.login.refusal(request):
            return refused
        path = request.path
        try:
            endpoint = endpoint_for(request.method, path)
            if body is None:
                raise Refusal(status.BAD_JSON_FORMAT if form_of(path) == JSON else status.BAD_XML_FORMAT)
            reply = endpoint(self, Call(path, request.rel_url, body))
        except Refusal as refusal:
            return self.status_reply(refusal.status, path, refusal.field)
        if reply is None:
            return self.status_reply(status.OK, path)
        return self.framed(200, reply) if isinstance(reply, Reply) else reply

    def refusal(self, request: bytes, *, busy: bool) -> bytes | None:
        path = (request_line(request) or "").partition(" ")[2].partition("?")[0]
        return self.status_reply(status.DEVICE_BUSY if busy else status.DEVICE_ERROR, path)

    def status_reply(self, outcome: Status, path: str, field: str = "unknow") -> bytes:
        form = XML if outcome.http == 401 else form_of(path)
        return self.framed(outcome.http, Reply(form, status.encode_status(outcome, form, path, field)))

    def framed(self, code: int, reply: Reply, *extra: str) -> bytes:
        clock = self.terminal.clock
        date = int(clock.screen()) if self.firmware.date_header == "screen" else int(float(clock.instant()))
        head = f"Date: {_http_date(date)}\r\nServer: webs\r\nContent-Length: {len(reply.body)}"
        return http_reply(code, (head, _FIXED_HEADERS, *extra, f"Content-Type: {reply.content_type}"), reply.body)

    def write(self, record: Record) -> None:
        if record.event == "punch":
            self._write_punch(record)
        elif record.event in _NOISE:
            record.code = _NOISE[record.event]
            record.user = record.user if record.event == "refused" else ""
            self._store(record)

    def _write_punch(self, record: Record) -> None:
        """History holds the punches alone. A punch made now also works the door, unless that is still unlocked."""
        record.code = events.code_of(events.ACCESS, events.ACCEPTED_BY[record.method])
        if self.firmware.attendance_status != "real":
            record.direction = "none"
        rows = [record]
        if self.firmware.ghost_hour:
            rows.append(replace(record, stamp=record.stamp + HOUR))
        if self.address is not None and "door" not in self._timers:
            unlocked = Record(record.stamp, record.offset, event="door", code=events.UNLOCKED)
            rows.insert(0 if self.firmware.unlock_first else len(rows), unlocked)
            self.schedule("door", _DOOR_TIME, lambda: self.log_event(events.LOCKED))
        for row in rows:
            self._store(row)

    def log_event(self, code: int) -> None:
        record = self.terminal.new_record()
        record.event, record.code = "door" if code == events.LOCKED else "system", code
        self._store(record)

    def _store(self, record: Record) -> None:
        self.terminal.store(record)
        self.streams.notify()
        for pusher in self.pushers.values():
            pusher.follow(record)

    def _sync(self) -> None:
        clock = self.terminal.clock
        if clock.ntp and clock.ntp_reachable:
            self.log_event(events.NTP_SYNC)
        self.schedule("sync", clock.sync_interval, self._sync)

    def set_clock(self, wall: Wall) -> None:
        super().set_clock(wall)
        self.log_event(events.TIME_SET)

    def wipe(self) -> None:
        super().wipe()
        for pusher in self.pushers.values():
            pusher.uploader.waiting.clear()

    def restart_soon(self) -> None:
        self.log_event(events.REMOTE_RESTART)
        super().restart_soon()

    def power_on(self, *, clock_lost: bool) -> None:
        super().power_on(clock_lost=clock_lost)
        self.drop_connections()
        self.login.nonces.forget()
        self.searches.clear()
        self.streams.free_slots()
        while self.pushers and self.firmware.push_after_reboot == "silent":
            self.pushers.popitem()[1].uploader.cancel()
        self.started = self.terminal.time.monotonic()
        for code in events.START_UP:
            self.log_event(code)
