"""A Dahua terminal's HTTP server."""

import asyncio
import re
from collections.abc import Mapping
from functools import lru_cache

from aiohttp import web

from ...network.interface import Address, Network
from ...timebase.zones import RuleZone
from ...wire.dahua import cgi, zones
from ...wire.dahua.firmware import DahuaFirmware
from ...wire.errors import WireError
from ..http_terminal import HttpTerminal, Stream
from ..log import Record
from ..simulator import AdminAction
from ..terminal import Actor, Terminal
from . import access_user, config, events, finder, system, updater
from .access_log import AccessLog
from .calls import Call, Coded
from .login import Login
from .users import Users

_ROUTES = system.ROUTES | config.ROUTES | finder.ROUTES | updater.ROUTES | access_user.ROUTES | events.ROUTES
_CGI = re.compile(r"/cgi-bin/(\w+)\.cgi")
_ENCODED_BRACKET = re.compile("%5[BD]", re.IGNORECASE)


@lru_cache(maxsize=256)  # pollers ask the same few things
def _parse(target: str) -> tuple[str, Mapping[str, str]]:
    path, _, query = target.partition("?")
    match = _CGI.fullmatch(path)
    return match[1] if match else "", cgi.decode_query(query)


async def _hang_up(transport: asyncio.Transport) -> None:
    transport.abort()


class DahuaSimulator(HttpTerminal[DahuaFirmware]):
    __slots__ = ("_login", "access_log", "config", "events", "users")

    firmware_type = DahuaFirmware

    def __init__(self, terminal: Terminal, firmware: DahuaFirmware, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        self.config: config.Config = config.Config(terminal, firmware)
        self.users = Users(terminal)
        self.access_log = AccessLog(terminal, firmware, self.users)
        self.events = events.Events(terminal, firmware, network)
        self._login: Login | None = None

    @property
    def login(self) -> Login:
        if self._login is None:  # made at the first request, so that an idle terminal is small
            self._login = Login(self.terminal, self.firmware)
        return self._login

    @property
    def https(self) -> bool:
        return self.firmware.https

    @classmethod
    def nearest_zone(cls, zone: RuleZone) -> RuleZone:
        return zones.nearest_zone(zone)

    def answer(self, request: web.BaseRequest, body: bytes | None) -> bytes | Stream:
        firmware, target = self.firmware, request.raw_path
        if firmware.stream_blocks and self.events.streams:
            return _hang_up
        if refusal := self.login.refusal(request.method, target, request.headers.get("Authorization", "")):
            return refusal
        name, query = _parse(target)
        handler = _ROUTES.get((name, query.get("action", "")))
        if handler is None or (name == "AccessUser" and not firmware.access_user):
            return cgi.error(firmware.unknown_action)
        if body is None or (not firmware.encoded_brackets and _ENCODED_BRACKET.search(target)):
            return cgi.error(400)
        try:
            return handler(Call(self, query, body))
        except WireError as error:
            return cgi.coded_error(error.code) if isinstance(error, Coded) else cgi.error(400)

    def refusal(self, request: bytes, *, busy: bool) -> bytes:
        """Out of connection slots, it challenges even good credentials."""
        return self.login.challenge() if busy else cgi.error(500)

    def write(self, record: Record) -> None:
        if record.event not in ("punch", "refused", "stranger", "door"):
            return  # alarms go to another table, and an epoch is never an impossible date
        if record.event in ("stranger", "door"):
            record.user = ""
        if record.event == "stranger":
            record.method = "face"
        if self.firmware.attendance_state == "unused":
            record.direction = "none"
        self.access_log.store(record)
        if self.events.streams or self.events.uploads:
            self.events.announce(self.access_log.row(record), record.stamp)

    def administer(self, action: AdminAction, user: str) -> None:
        if action == "delete":
            self.users.forget(user)
        super().administer(action, user)

    def wipe(self, by: Actor = "person") -> None:
        log = self.terminal.log
        next_number = log.next_number
        self.terminal.wipe(by)
        if self.firmware.after_wipe == "continues":
            log.next_number = next_number
        for uploader in self.events.uploads:
            uploader.waiting.clear()

    def power_on(self, *, clock_lost: bool) -> None:
        self.drop_connections()
        self.login.nonces.forget()
        super().power_on(clock_lost=clock_lost)

    def push_to(self, address: Address) -> None:
        table, server = config.UPLOADS[0], f"{config.UPLOADS[0]}.{config.SERVER}"
        self.config.keep(
            {f"{table}.Enable": "true", f"{server}.Address": address.host, f"{server}.Port": str(address.port)}
        )
        self.events.follow(self.config.values())

    def queued(self) -> int:
        return sum(len(uploader.waiting) for uploader in self.events.uploads)

    def drain_time(self) -> float:
        return self.firmware.resend + events.UPLOAD_TIMEOUT if self.events.uploads else 0

    async def close(self) -> None:
        for uploader in list(self.events.uploads):
            await uploader.close()
        await super().close()
