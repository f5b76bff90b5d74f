"""The server that an ADMS terminal calls. The probe chooses the answer to each upload."""

import asyncio
from itertools import count
from typing import NamedTuple

from aiohttp import web

from ...network.http_server import BodyTooLarge, HttpServer, RawReply, read_body
from ...wire.http_reply import http_reply
from ...wire.signing import format_http_date
from ...wire.zkteco.adms import text
from ...wire.zkteco.adms.commands import Command, encode_command
from ...wire.zkteco.adms.handshake import decode_zone, encode_options, encode_zone
from ...wire.zkteco.adms.uploads import ATTLOG, OPERLOG
from ...wire.zkteco.times import encode_time
from .findings import Findings
from .pushed import PushProbe
from .redaction import shown_fields

ERROR_DELAY = 5
POLL_DELAY = 2
_BODY_LIMIT = 2 << 20
_OPTIONS = {
    "ATTLOGStamp": "None",
    "OPERLOGStamp": "None",
    "ErrorDelay": ERROR_DELAY,
    "Delay": POLL_DELAY,
    "Realtime": 1,
    "TransFlag": "TransData AttLog",
    "Encrypt": "None",
    "ServerVer": "2.4.1",
    "PushProtVer": "2.4.1",
}
_PATHS = (text.CDATA, text.GET_REQUEST, text.DEVICE_CMD, text.PING)


class Request(NamedTuple):
    path: str
    query: dict[str, str]
    body: bytes | None  # None for a GET
    has_content_type: bool
    at: float
    reply: asyncio.Future[bytes]

    @property
    def is_handshake(self) -> bool:
        return self.path == text.CDATA and self.body is None

    @property
    def table(self) -> str:
        return self.query.get("table", "").upper() if self.path == text.CDATA and self.body is not None else ""

    @property
    def lines(self) -> list[str]:
        return text.lines_of(self.body or b"")


class AdmsServer(PushProbe[Request]):
    """A terminal sets its clock to `Date` plus `TimeZone`, so there is no date until it has been given the zone."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self.server = HttpServer(self._handle)
        self.date_shift: int | None = 0  # None sends no date
        self.set_screen: int | None = None  # the next poll is told to set the screen this far from the PC's time
        self.is_set = False  # the terminal has reported on that command
        self.was_refused = False  # its latest report on a command is of a failure
        self.polls = 0  # answered
        self._zone: int | None = None  # as it was given
        self._command_ids = count(1)

    async def _handle(self, request: web.BaseRequest) -> RawReply:
        path = request.path.removesuffix(".aspx")
        if path not in _PATHS:
            return RawReply(_reply(404, ""))
        if not request.query.get("SN"):
            self.give_up("a request has no SN")
        if not request.query.get("SN") or not self.is_ours(request.query["SN"]):
            return RawReply(_reply(503, ""))
        try:
            body = await read_body(request, _BODY_LIMIT) if request.method == "POST" else None
        except BodyTooLarge:
            self.give_up(f"an upload is over the limit of {_BODY_LIMIT >> 20} MiB")
            return RawReply(_reply(413, ""))
        reply: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        call = Request(
            path, dict(request.query), body, "Content-Type" in request.headers, self.clock.monotonic(), reply
        )
        size = "" if body is None else f", {len(call.lines)} lines"
        self.findings.frame(f"{request.method} {path} {shown_fields(call.query.items())}{size}", inbound=False)
        self.put(call)
        return RawReply(await reply)

    def refuse(self, request: Request) -> None:
        self._send(request, 503, "not now")

    def acknowledge(self, request: Request, *, counted: bool = True) -> float:
        self.keep(request.body or b"")
        self._send(request, 200, f"OK:{len(request.lines)}" if counted else "OK")
        return self.clock.monotonic()

    def _send(self, request: Request, status: int, answer: str, shown: str = "") -> None:
        headers = []
        if status == 200 and self._zone is not None and self.date_shift is not None:
            now = self.clock.now()
            rounding = self.plan.zone.offset_at(now) - decode_zone(str(self._zone))
            headers.append(f"Date: {format_http_date(now + (rounding + self.date_shift))}")
        self.findings.frame("\n".join((f"{status} {shown or answer.strip()}", *headers)), inbound=True)
        if not request.reply.done():
            request.reply.set_result(_reply(status, answer, *headers))

    def answer_routine(self, request: Request) -> None:
        """Anything but an upload of punches."""
        if request.is_handshake:
            self._zone = encode_zone(self.plan.zone.offset_at(self.clock.now()))
            options = encode_options(request.query["SN"], _OPTIONS | {"TimeZone": self._zone})
            self._send(request, 200, options, options.partition("\n")[2].replace("\n", " "))
        elif request.path == text.GET_REQUEST:
            self.polls += 1
            command = self._command()
            self._send(
                request, 200, encode_command(Command(str(next(self._command_ids)), command)) if command else "OK"
            )
        elif request.table == OPERLOG:  # not asked for, but a refusal could hold up the punches
            self.acknowledge(request)
        elif request.path == text.CDATA and request.table != "OPTIONS":
            self.refuse(request)
        else:
            if request.path == text.DEVICE_CMD:
                self.is_set |= self.set_screen is None
                self.was_refused = b"Return=-" in (request.body or b"")
            self._send(request, 200, "OK")

    def _command(self) -> str | None:
        if self._zone is None:
            return "CHECK"  # shake hands again
        if self.set_screen is None:
            return None
        screen, self.set_screen = self.plan.zone.wall(self.clock.now()) + self.set_screen, None
        return f"SET OPTION DateTime={encode_time(screen)}"

    def is_upload(self, request: Request) -> bool:
        return request.table == ATTLOG and bool(request.lines)


def _reply(status: int, answer: str, *headers: str) -> bytes:
    body = answer.encode(errors="replace")
    return http_reply(
        status, (*headers, "Content-Type: text/plain", f"Content-Length: {len(body)}", "Connection: close"), body
    )
