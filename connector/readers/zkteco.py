"""Reads a ZKTeco, whose log has no record numbers and can only be fetched whole."""

import hashlib
from collections.abc import Iterable

from ...network.interface import Address
from ...timebase.moments import Wall
from ...wire.errors import WireError
from ...wire.zkteco import tables
from ...wire.zkteco.layouts import Flat
from ...wire.zkteco.packets import Code, parse_comm_key
from ...wire.zkteco.tables import DIRECTIONS, Counts, Row
from ...wire.zkteco.times import decode_time, encode_time
from ..clients.zkteco import ZktecoClient
from .reader import START_OF_LOG, ClockReading, Entry, LogSize, Reader, TerminalError

_TAIL = 8  # records that a mark is made from
_TRIES = 3


class ZktecoReader(Reader):
    client: ZktecoClient
    _screen: Wall
    _counts: Counts | None = None
    _rows: list[Row] | None = None
    _slots: dict[int, str] | None = None  # for 8-byte records, which name a slot in the user table

    async def open(self) -> None:
        address = Address(self.terminal.host or "", self.terminal.port or 4370)
        self.client = self.parts(ZktecoClient)(self.network, address, udp=self.terminal.udp, timeout=self.timeout)
        await self.client.connect(parse_comm_key(self.terminal.password))

    async def close(self) -> None:
        self._counts = self._rows = self._slots = None
        self.client.close()

    async def read_clock(self) -> ClockReading:
        data = await self.client.get(Code.GET_TIME)
        screen = decode_time(int.from_bytes(data, "little")) if len(data) == 4 else None
        if screen is None:
            raise WireError("the terminal's clock shows no real date")
        self._screen = screen
        return ClockReading(screen)

    async def _count(self) -> Counts:
        self._counts = tables.decode_counts(await self.client.get(Code.COUNTS))
        return self._counts

    async def log_size(self) -> LogSize:
        counts = await self._count()
        return LogSize(counts.records, counts.records >= counts.capacity)

    async def _log(self) -> list[Row]:
        if self._rows is None:
            self._rows = await self.fetch()
        return self._rows

    async def fetch(self) -> list[Row]:
        """A record's width follows from the count, so the count must hold still around the read."""
        before = self._counts or await self._count()
        for _ in range(_TRIES):
            if not before.records:
                return []
            body = await self.client.read_table(Code.READ_LOG)
            after = await self._count()
            if not body and not after.records:
                return []
            if sizes := _sizes_fitting(len(body), before.records, after.records):
                if len(sizes) == 1:
                    return await self._decode(body, tables.RECORD_LAYOUTS[sizes[0]], after.users)
            elif before.records == after.records:
                raise WireError(f"{len(body)} bytes are not {after.records} records of any known size")
            before = after
        raise TerminalError("the log kept changing while it was read")

    async def _decode(self, body: bytes, layout: Flat, users: int) -> list[Row]:
        if layout.codec.size != 8:
            return tables.decode_rows(body, layout)
        found = tables.decode_users(await self.client.read_table(Code.READ_USERS), users)
        self._slots = {user.number: user.user for user in found}
        return min((tables.decode_rows(body, order) for order in (layout, tables.TIME_LAST_LAYOUT)), key=self._oddness)

    def _oddness(self, rows: list[Row]) -> tuple[int, int]:
        """Tells the two 8-byte layouts apart: the wrong one gives impossible states and times."""
        now = encode_time(self._screen)
        return sum(state not in DIRECTIONS for _, _, state in rows), min(abs(time - now) for _, time, _ in rows)

    def _entries(self, rows: Iterable[Row]) -> list[Entry]:
        names: dict[bytes | int, str | None] = {}
        entries = []
        for who, time, state in rows:
            if who not in names:
                names[who] = tables.text_of(who) if self._slots is None else self._slots.get(int(who))
            if user := names[who]:
                entries.append(Entry(str(time), user, decode_time(time), DIRECTIONS.get(state, "none")))
            else:
                entries.append(Entry(str(time), f"unknown {who!r}", None))
        return entries

    async def end_mark(self) -> str:
        rows = await self._log()
        return f"{len(rows)} {rows[-1][1]} {_digest(rows, len(rows))}" if rows else START_OF_LOG

    async def after(self, mark: str) -> tuple[list[Entry], str]:
        rows = await self._log()
        start = 0
        if mark != START_OF_LOG:
            # Overwriting moves the marked record towards the front. The earliest match can only read too much.
            count, time, digest = mark.split()
            last_time = int(time)
            ends = (end for end, row in enumerate(rows[: int(count)], 1) if row[1] == last_time)
            start = next((end for end in ends if _digest(rows, end) == digest), 0)
        return self._entries(rows[start:]), await self.end_mark()

    async def between(self, start: Wall, end: Wall | None, offset: int | None) -> list[Entry]:
        first = encode_time(max(start, _FIRST_TIME))
        last = 2**32 if end is None else encode_time(end) if end >= _FIRST_TIME else -1
        return self._entries(row for row in await self._log() if first <= row[1] <= last)


_FIRST_TIME = Wall(946_684_800)  # 2000-01-01, before which packed times wrap round


def _sizes_fitting(length: int, *counts: int) -> list[int]:
    return [
        size for size in tables.RECORD_LAYOUTS if not length % size and min(counts) <= length // size <= max(counts)
    ]


def _digest(rows: list[Row], end: int) -> str:
    return hashlib.blake2s(repr(rows[max(0, end - _TAIL) : end]).encode(), digest_size=8).hexdigest()
