"""Telling others of a record as it is made: the two streams, and HTTP upload."""

import asyncio
import zlib
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from ...network.interface import Address, Network
from ...timebase.moments import Wall
from ...wire.dahua import cgi, events
from ...wire.dahua.events import Event
from ...wire.dahua.firmware import DahuaFirmware
from ...wire.dahua.records import METHODS, Row
from ...wire.errors import WireError
from ..http_terminal import Stream
from ..streams import Subscriber
from ..terminal import Terminal
from ..uploads import Post, Receiver, Uploader
from .calls import Call, Routes
from .config import SERVER, UPLOADS

UPLOAD_TIMEOUT = 3


class _Wish(NamedTuple):
    codes: frozenset[str]
    pictures: bool

    def covers(self, event: Event) -> bool:
        return "All" in self.codes or event.code in self.codes


class _Queued(NamedTuple):
    event: Event
    screen: Wall


def _receiver(values: Mapping[str, str], table: str) -> Receiver:
    server = {key.rpartition(".")[2]: value for key, value in values.items() if key.startswith(f"{table}.{SERVER}.")}
    scheme = "https" if server["HttpsEnable"] == "true" else "http"
    return Receiver(
        f"{scheme}://{Address(server['Address'], int(server['Port']))}",
        "/" + server["Uploadpath"].removeprefix("/"),
        "none" if server["AuthEnable"] == "false" else "basic" if values[f"{table}.Type"] == "basic" else "digest",
        server["UserName"],
        server["Password"],
    )


class Events:
    __slots__ = ("_blocks", "_firmware", "_network", "_terminal", "streams", "uploads")

    def __init__(self, terminal: Terminal, firmware: DahuaFirmware, network: Network) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._network = network
        self._blocks = 0
        self.streams: dict[Subscriber, _Wish] = {}
        self.uploads: dict[Uploader[_Queued], _Wish] = {}

    def follow(self, values: Mapping[str, str]) -> None:
        """Starts, redirects or stops the uploads, to match the settings."""
        for table, pictures in zip(UPLOADS, (False, True), strict=True):
            uploader = next((found for found, wish in self.uploads.items() if wish.pictures == pictures), None)
            if values[f"{table}.Enable"] == "true" and values[f"{table}.{SERVER}.Address"]:
                receiver = _receiver(values, table)
                uploader = uploader or Uploader(
                    *(self._terminal, self._network, receiver, partial(self._post, pictures)),
                    resend=self._firmware.resend,
                    timeout=UPLOAD_TIMEOUT,
                )
                uploader.receiver = receiver
                codes = [code for key, code in values.items() if key.startswith(f"{table}.{SERVER}.EventType")]
                self.uploads[uploader] = _Wish(frozenset(codes or ["All"]), pictures)
            elif uploader:
                uploader.cancel()
                del self.uploads[uploader]

    def _post(self, pictures: bool, queued: _Queued, is_late: bool) -> Post:
        event = queued.event
        if is_late:
            event = Event(event.code, {**event.data, "DataSource": "Offline"})
        time = cgi.encode_time(queued.screen)
        content_type, body = events.picture_upload(event, time) if pictures else events.event_upload(event)
        encoding = self._firmware.upload_encoding
        headers = {"Content-Type": content_type} | ({} if encoding == "plain" else {"Content-Encoding": "deflate"})
        return Post(headers, zlib.compress(body) if encoding == "deflate" else body)

    def announce(self, row: Row, screen: Wall) -> None:
        access, door = events.access_event(row), [events.door_event(row)] if row.granted else []
        is_disguised = row.method == METHODS["face"] and self._firmware.face_event == "_DoorFace_"
        for subscriber, wish in self.streams.items():
            if not wish.pictures:
                for event in filter(wish.covers, (*door, events.face_event(row) if is_disguised else access)):
                    subscriber.send(events.event_part(event))
            elif wish.covers(access):
                subscriber.send(events.snapshot_parts(row))
        self._blocks += 1
        serial = {"SN": self._terminal.serial}
        access = Event(access.code, {**access.data, **serial, "AttendanceState": row.state, "BlockId": self._blocks})
        door = [Event(event.code, {**event.data, **serial}) for event in door]
        for uploader, wish in self.uploads.items():
            wanted = filter(wish.covers, [access] if wish.pictures else [access, *door])
            uploader.add(*(_Queued(event, screen) for event in wanted))

    async def stream(self, wish: _Wish, heartbeat: int, transport: asyncio.Transport) -> None:
        subscriber = Subscriber(transport, self._terminal.time, heartbeat, lambda: events.HEARTBEAT)
        subscriber.send(events.STREAM_HEAD)
        self.streams[subscriber] = wish
        try:
            await subscriber.stay()
        finally:
            del self.streams[subscriber]


def _attach(call: Call, parameter: str, usual_heartbeat: int, *, pictures: bool) -> Stream:
    codes = call.query.get(parameter, "")
    heartbeat = cgi.number(call.query, "heartbeat", usual_heartbeat, least=1)
    if heartbeat > 60 or not (codes.startswith("[") and codes.endswith("]")):
        raise WireError("bad codes or heartbeat")
    return partial(call.device.events.stream, _Wish(frozenset(codes[1:-1].split(",")), pictures), heartbeat)


ROUTES: Routes = {
    ("eventManager", "attach"): lambda call: _attach(call, "codes", 0, pictures=False),
    ("snapManager", "attachFileProc"): lambda call: _attach(call, "Events", 5, pictures=True),
}
