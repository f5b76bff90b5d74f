"""Probes a ZKTeco on port 4370. The user table, which holds names and passwords, is never read."""

import zlib
from contextlib import suppress
from itertools import pairwise

from ...connector.readers.reader import TerminalError
from ...wire.errors import WireError
from ...wire.zkteco.layouts import BUFFER_REQUEST, Flat
from ...wire.zkteco.packets import Code, parse_comm_key
from ...wire.zkteco.tables import (
    DIRECTIONS,
    NO_STATE,
    RECORD_LAYOUTS,
    TIME_LAST_LAYOUT,
    Row,
    decode_counts,
    decode_rows,
    layout_for,
    text_of,
)
from ...wire.zkteco.times import decode_time, encode_time, pack_date
from .clocks import Reading
from .findings import Findings, Outcome
from .polled import LogMark, PolledProbe, Punch
from .zkteco_session import WritingSession, ZktecoSession

_PUNCH_EVENTS = (1).to_bytes(4, "little")
_LAST_TIME = pack_date(2099, 12, 32)
_EMPTY = "the log is empty: punch, or use --punch"


def _has_real_time(row: Row) -> bool:
    return row[1] < _LAST_TIME and decode_time(row[1]) is not None


def _layout_of(body: bytes, count: int) -> Flat:
    """Two layouts are 8 bytes long. Read by the wrong one, times and states make no sense."""

    def sense(layout: Flat) -> int:
        return sum(_has_real_time(row) + (row[2] in DIRECTIONS) for row in decode_rows(body, layout))

    layout = layout_for(body, count, RECORD_LAYOUTS)
    return max(layout, TIME_LAST_LAYOUT, key=sense) if layout.codec.size == 8 else layout


class ZktecoProbe(PolledProbe):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._udp = False
        self._session = self._new_session()
        self._body = b""
        self._rows: list[Row] = []

    def _new_session(self) -> ZktecoSession:
        return (WritingSession if self.plan.allow_writes else ZktecoSession)(self.findings, udp=self._udp)

    async def open(self) -> bool:
        findings = self.findings
        try:
            await self._log_in()
        except TerminalError:
            if self._session.greeting != Code.ENCRYPTION_WANTED:
                raise
            findings.measure("handshake", "encrypted")
            findings.excuse = "the terminal demands the encrypted handshake (6001), which is not supported"
            return False
        has_key, asks = bool(parse_comm_key(self.plan.password)), self._session.greeting == Code.UNAUTHORISED
        if not (asks and has_key):
            findings.measure("handshake", "always_key" if asks else "plain")
            findings.decide("comm-key", False, "no comm key is set, so anyone on the network can clear the log")
        elif self._session.serves_without_key:
            findings.decide("comm-key", False, "the counts were read before the comm key was given")
        else:
            findings.decide("comm-key", True, "nothing was served before the comm key")
        name, version = (
            await self._session.ask(Code.READ_OPTION, b"~DeviceName\0"),
            await self._session.ask(Code.VERSION),
        )
        findings.model = f"{text_of(name.data).partition('=')[2]} {text_of(version.data)}"
        return True

    async def _log_in(self) -> None:
        try:
            await self._session.log_in()
        except ConnectionRefusedError:
            self._udp = True
            self._session = self._new_session()
            await self._session.log_in()
            self.findings.measure("transports", "udp")

    async def close(self) -> None:
        self._session.close()

    async def read(self) -> Reading:
        if self._session.is_broken:  # the clock must be put back even so
            self._session.close()
            self._session = self._new_session()
            await self._session.log_in()
        data = await self._session.get(Code.GET_TIME)
        screen = decode_time(int.from_bytes(data, "little")) if len(data) == 4 else None
        if screen is None:
            raise WireError(f"the clock reads {data[:8].hex()}, which is no real date")
        return Reading(screen)

    async def set_by_hand(self, wanted: Reading) -> None:
        await self._session.ask(Code.SET_TIME, encode_time(wanted.screen).to_bytes(4, "little"))

    async def log_mark(self) -> LogMark:
        """Only its contents show that a full log has moved."""
        data = await self._session.get(Code.COUNTS)
        counts = decode_counts(data)
        self.findings.measure("counts_size", len(data))
        is_full = 0 < counts.capacity <= counts.records
        return LogMark(counts.records, zlib.crc32(await self._session.read_table(Code.READ_LOG)) if is_full else 0)

    async def await_punch(self, mark: LogMark) -> list[Punch]:
        await self._session.ask(Code.EVENT, _PUNCH_EVENTS)
        punches = await super().await_punch(mark)
        await self._session.ask(Code.EVENT, bytes(4))
        return punches

    async def punches_after(self, mark: LogMark) -> list[Punch]:
        now = await self.log_mark()
        if now == mark:
            return []
        body = await self._session.read_table(Code.READ_LOG)
        if await self.log_mark() != now:
            return await self.punches_after(mark)
        rows = decode_rows(body, _layout_of(body, now.records))[-max(1, now.records - mark.records) :]
        screens = [(decode_time(time), state) for _, time, state in rows]
        return [Punch((screen,), DIRECTIONS.get(state, "none")) for screen, state in screens if screen is not None]

    async def examine_log(self) -> None:
        findings, count = self.findings, (await self.log_mark()).records
        self._rows = []
        if not await findings.judge("transfer", self._transfer(count)):
            findings.excuse = _EMPTY if findings.checks["transfer"].ok is None else "the log could not be read"
        elif not await findings.judge("record-count", self._count(count)):
            findings.excuse = "the size of a record is not known"
        else:
            bad = sum(not _has_real_time(row) for row in self._rows)
            findings.decide("record-times", not bad, f"{bad} of {count} records have an impossible date")

    async def _prepare(self, command: Code, first: int = 0, second: int = 0) -> int:
        request = BUFFER_REQUEST.build({"command": command, "first": first, "second": second})
        code = (await self._session.ask(Code.PREPARE_BUFFER, request)).code
        if code == Code.OK:
            await self._session.ask(Code.FREE_BUFFER)
        return code

    async def _transfer(self, count: int) -> Outcome:
        self.findings.measure("buffered_reads", await self._prepare(Code.READ_LOG) != Code.UNKNOWN)
        try:
            self._body = await self._session.read_table(Code.READ_LOG)
        except TerminalError as error:
            if self._session.is_broken:
                raise
            if count:
                return False, f"the log cannot be read: {error}"
            self.findings.measure("empty_log", "error")
            return None, _EMPTY
        if not (count or self._body):
            self.findings.measure("empty_log", "table")
            return None, _EMPTY
        return True, f"{len(self._body)} bytes arrived"

    async def _count(self, count: int) -> Outcome:
        findings, layout = self.findings, _layout_of(self._body, count)
        size, self._rows = layout.codec.size, decode_rows(self._body, layout)
        findings.measure("record_size", size)
        if size == 8:
            findings.measure("time_last", layout is TIME_LAST_LAYOUT)
        if size >= 40:
            self._measure_numbers(layout)
        if any(state != NO_STATE for _, _, state in self._rows):
            findings.measure("state", "as_pressed")
        elif self.guided:
            findings.measure("state", "always_255")
        return True, f"{count} records of {size} bytes"

    def _measure_numbers(self, layout: Flat) -> None:
        numbered = [record[:2] for record in layout.codec.iter_unpack(self._body)]
        if len({user for _, user in numbered}) < len(numbered):
            is_running = all((b[0] - a[0]) & 0xFFFF == 1 for a, b in pairwise(numbered))
            self.findings.measure("record_number", "running" if is_running else "user")

    async def examine_the_rest(self) -> None:
        findings = self.findings
        if findings.switches.get("buffered_reads") and self._rows:
            time = self._rows[-1][1]
            findings.measure("ranged_reads", await self._prepare(Code.READ_RANGE, time, time) in (Code.OK, Code.DATA))
        if not self._session.has_seen_burst:
            with suppress(TerminalError, WireError):  # a small log comes in one packet, unless it is read the old way
                await self._session.read_unbuffered(Code.READ_LOG)
        if not self._udp:
            await self._greet_again()
        if not self._session.is_broken:
            is_served = await self._session.answers_wrong_checksum()
            findings.measure("bad_checksum", "accepted" if is_served else "dropped")
            findings.decide("bad-checksum", not is_served, f"it was {'' if is_served else 'not '}carried out")
        findings.decide("checksums", True, "every packet had a right one")

    async def _greet_again(self) -> None:
        for udp in (True, False):
            other = ZktecoSession(self.findings, udp=udp)
            with suppress(OSError, TerminalError):
                await other.greet()
            is_served = other.greeting is not None
            if udp:
                self.findings.measure("transports", "both" if is_served else "tcp")
            else:
                unserved = "refused" if other.was_turned_away else "silent"
                self.findings.measure("second_client", "served" if is_served else unserved)
            other.close()
