"""The connections that an XML push terminal opens, and what the form of its messages shows."""

import asyncio
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from ...platform_stub.config import PlatformConfig
from ...platform_stub.photos import decode_photo
from ...wire.errors import WireError
from ...wire.push_terminal import messages
from ...wire.push_terminal.frames import END_TAG, FrameSplitter
from ...wire.push_terminal.messages import Message
from .findings import Findings, plain

_ONE_SEGMENT = 1200  # bytes that no network would have cut up


class Arrival(NamedTuple):
    message: Message
    frame: bytes
    call: "Call"
    at: float
    was_split: bool

    @property
    def is_keepalive(self) -> bool:
        return self.message.event == messages.KEEP_ALIVE

    @property
    def is_punch(self) -> bool:
        return self.message.event == messages.TIME_LOG

    @property
    def key(self) -> tuple[str, ...]:
        """What makes it the same record."""
        return self.message.event, self.message.trans_id, self.message.time, self.message.text("UserID")


class Call(asyncio.Protocol):
    def __init__(self, findings: Findings, take: Callable[[Arrival], None], give_up: Callable[[str], None]) -> None:
        self._clock = findings.plan.clock
        self._notes = findings.notes
        self._take = take
        self._give_up = give_up
        self._splitter = FrameSplitter()
        self._tail = b""
        self.transport: asyncio.Transport | None = None
        self.opened_at = self._clock.monotonic()
        self.is_silent = True
        self.has_double_nul = False

    @property
    def lacks_nul(self) -> bool:
        return self._tail.rstrip().endswith(END_TAG)

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self.transport = None
        if self.lacks_nul:
            self._give_up("a message does not end with a NUL")

    def data_received(self, data: bytes) -> None:
        if self.is_silent and data.lstrip(b"\0 \r\n")[:1] not in (b"<", b""):
            self._notes.append("Something called that does not speak XML, and was hung up on.")
            self.is_silent = False
            self.close()
            return
        self.is_silent = False
        self.has_double_nul |= b"\0\0" in self._tail[-1:] + data
        self._tail = (self._tail + data)[-2 * len(END_TAG) :]
        was_mid_frame = self._splitter.is_mid_frame
        try:
            for index, frame in enumerate(self._splitter.feed(data)):
                was_split = was_mid_frame and not index and len(frame) < _ONE_SEGMENT
                self._take(Arrival(messages.decode_message(frame), frame, self, self._clock.monotonic(), was_split))
        except WireError as error:
            self._give_up(plain(error))

    def send(self, data: bytes) -> None:
        if self.transport and not self.transport.is_closing():
            self.transport.write(data)

    def close(self) -> None:
        self._tail = b""
        if self.transport:
            self.transport.close()


def _photo_of(message: Message) -> str:
    if not message.text("LogImage"):
        return "none"
    try:
        decode_photo(message.text("LogImage"), PlatformConfig.model_fields["photo_limit"].default)
    except ValueError as error:
        return str(error).partition(":")[0]
    return "good"


def measure_messages(findings: Findings, first: Arrival, records: list[Arrival]) -> None:
    findings.model = first.message.text("TerminalType")
    findings.measure("model", findings.model)
    breaks = "crcrlf" if b">\r\r\n<" in first.frame else "crlf" if b">\r\n<" in first.frame else "none"
    findings.measure("line_breaks", breaks)
    findings.measure("terminator", 1 + first.call.has_double_nul)
    if punches := [record.message for record in records if record.is_punch]:
        findings.measure("flags", "flags" in punches[0].fields)
        findings.measure("photo", Counter(map(_photo_of, punches)).most_common(1)[0][0])
    if any(punch.direction == "in" for punch in punches):
        findings.measure("attend_stat", "as_pressed")
    _measure_admin_ids(findings, [record for record in records if record.message.trans_id[:18].isdecimal()])


def _measure_admin_ids(findings: Findings, records: list[Arrival]) -> None:
    for before, other, after in zip(records, records[1:], records[2:], strict=False):
        first, middle, last = (int(record.message.trans_id[:18]) for record in (before, other, after))
        if before.is_punch and after.is_punch and not other.is_punch:
            own = "offset" if middle > messages.ADMIN_ID_OFFSET else "separate"
            findings.measure("admin_ids", "shared" if (middle, last) == (first + 1, first + 2) else own)


def measure_silent_calls(findings: Findings, calls: list[Call]) -> None:
    gaps = [b.opened_at - a.opened_at for a, b in pairwise(call for call in calls if call.is_silent)]
    if len(gaps) > 1:
        findings.measure_time("empty_connections", median(gaps))
    elif not any(call.is_silent for call in calls):
        findings.measure_time("empty_connections", 0)
