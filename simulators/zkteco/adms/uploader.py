"""What the terminal uploads, and when."""

from collections.abc import Mapping
from math import ceil, inf

from ....timebase.moments import DAY, format_wall
from ....wire.errors import WireError
from ....wire.zkteco.adms.firmware import AdmsFirmware
from ....wire.zkteco.adms.text import CDATA, is_ok
from ....wire.zkteco.adms.uploads import ATTLOG, OPERLOG, Operation, encode_operation, encode_punch
from ....wire.zkteco.times import encode_time
from ...backlog import Backlog
from ...dialling import digits_of
from ...log import Record
from ...terminal import Terminal
from .client import Client

_POINTER_STAMP = 9999


class Uploader:
    __slots__ = ("_backlog", "_client", "_firmware", "_not_before", "_slot", "_terminal", "asked_for", "operations")

    def __init__(self, terminal: Terminal, firmware: AdmsFirmware, client: Client, backlog: Backlog) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._client = client
        self._backlog = backlog
        self.operations: list[str] = []
        self.asked_for: list[Record] = []  # by a command, whether or not they went before
        self._not_before = 0.0
        self._slot = 0.0  # when the next upload starts, unless the server wants each punch at once

    def __len__(self) -> int:
        return len(self._backlog) + len(self.asked_for) + len(self.operations) * self._client.options.wants(OPERLOG)

    def log_operation(self, operation: Operation, user: str = "0") -> None:
        self.operations.append(encode_operation(operation, format_wall(self._terminal.clock.screen()), user))

    def resume(self) -> None:
        """Obeys the stamp and the timetable of a handshake."""
        log, stamp = self._terminal.log, self._client.options.stamp
        if self._firmware.stamp == "time":
            newer = (record.number for record in log.records if encode_time(record.stamp) > (stamp or -1))
            self._backlog.resume_at(next(newer, log.next_number))
        elif stamp == 0:
            self._backlog.resume_at(0)
        self._not_before, self._slot = 0, self._terminal.time.monotonic() + self._time_to_slot()

    def upload_now(self) -> None:
        self._not_before = self._slot = 0

    def _time_to_slot(self) -> float:
        options, now = self._client.options, int(self._terminal.clock.screen())
        if options.is_realtime:
            return 0
        return min([options.upload_interval or inf, *((time - now) % DAY or DAY for time in options.upload_times)])

    def longest_wait(self) -> float:
        """For the timetable, and for the batches of this backlog."""
        options, firmware = self._client.options, self._firmware
        slot = 0 if options.is_realtime else options.upload_interval or DAY * bool(options.upload_times)
        records = len(self._terminal.log.records) if firmware.stamp == "time" else self._backlog.length_of_run()
        return slot + ceil((records + len(self.asked_for)) / firmware.batch_size) * firmware.batch_gap

    def _unsent_punches(self) -> list[Record]:
        return self._backlog.oldest(self._firmware.batch_size) if self._client.options.wants(ATTLOG) else []

    def due(self) -> float:
        """When `upload` should next be called."""
        options = self._client.options
        if self.asked_for:
            return self._not_before
        if (self._backlog and options.wants(ATTLOG)) or (self.operations and options.wants(OPERLOG)):
            return max(self._not_before, 0 if options.is_realtime else self._slot)
        return inf if options.is_realtime else self._slot

    async def upload(self) -> None:
        """Sends one batch."""
        size, time = self._firmware.batch_size, self._terminal.time
        try:
            sent = await self._send_batch(size)
        except WireError:
            self._not_before = time.monotonic() + self._client.options.error_delay
            return
        self._not_before = time.monotonic() + self._firmware.batch_gap * (sent == size)
        if not sent:
            self._slot = time.monotonic() + self._time_to_slot()

    async def _send_batch(self, size: int) -> int:
        if records := self.asked_for[:size]:
            await self._send_punches(records)
            del self.asked_for[: len(records)]
        elif records := self._unsent_punches():
            await self._send_punches(records)
            self._backlog.acknowledge(records[-1])
        elif self._client.options.wants(OPERLOG) and (lines := self.operations[:size]):
            await self._post({"table": OPERLOG, "Stamp": _POINTER_STAMP}, lines, 0)
            del self.operations[: len(lines)]
            return len(lines)
        return len(records)

    async def _send_punches(self, records: list[Record]) -> None:
        firmware, lines = self._firmware, []
        for record in records:
            time = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*digits_of(record))
            lines.append(
                encode_punch(record.user, time, record.direction, record.method, record.number, firmware.fields)
            )
        stamp = max(encode_time(record.stamp) for record in records) if firmware.stamp == "time" else _POINTER_STAMP
        await self._post({"table": ATTLOG, "Stamp": stamp}, lines, len(lines))

    async def _post(self, query: Mapping[str, object], lines: list[str], punches: int) -> None:
        answer = await self._client.request(CDATA, query, "".join(lines), punches)
        if not is_ok(answer, needs_count=self._firmware.ok == "strict"):
            raise WireError("the upload was not acknowledged")
