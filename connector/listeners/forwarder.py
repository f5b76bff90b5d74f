"""Carries pushed records to the platform. Nothing is spooled: until it is acknowledged, the terminal keeps a record."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...runtime.tasks import Tasks
from ...timebase.moments import MINUTE, parse_wall
from ...timebase.zones import Zone
from ...wire import platform_api as api
from ...wire.errors import WireError
from ..context import Context, log
from ..platform_client import PlatformError

_SERIAL_LIMIT = 128
_TIME_LIMIT = 32
_BATCH_SIZE = 250  # under a large fleet's worth, so that some are answered while the platform stores the rest
_BATCH_TEXT = api.BODY_LIMIT // 8  # characters, each of which JSON may write as six bytes
_KEEPALIVE_GAP = MINUTE


@dataclass(slots=True)
class _Parcel:
    """Records that are acknowledged together."""

    unsent: deque[api.TimeLog]
    accepted: asyncio.Future[bool]

    def settle(self, accepted: bool) -> None:
        if not self.accepted.done():
            self.accepted.set_result(accepted)


def checked_serial(serial: str) -> str:
    """The platform would refuse a whole batch, with other terminals' records in it, over one bad serial."""
    if not (0 < len(serial) <= _SERIAL_LIMIT and serial.isprintable()):
        raise WireError(f"{serial[:40]!r} is not a serial number of 1 to {_SERIAL_LIMIT} printable characters")
    return serial


@lru_cache(maxsize=1024)
def _offset_at(zone: Zone, time: str) -> int | None:
    try:
        return zone.offset_for(parse_wall(time))
    except (ValueError, OverflowError, OSError):
        return None  # no real date, so the platform keeps the record aside


def _text_size(record: api.TimeLog) -> int:
    texts = (record.trans_id, record.user, record.time, record.action, record.admin, record.photo)
    return sum(map(len, filter(None, texts)))


class Forwarder:
    """One request is in flight at a time, and the next takes whatever came meanwhile, from every terminal."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._parcels: deque[_Parcel] = deque()
        self._tasks = Tasks()
        self._is_sending = False
        self._seen_alive: set[str] = set()
        self._seen_until = 0.0
        self._last_failure = ""

    def note_alive(self, serial: str) -> None:
        """Passes a keepalive on without waiting, at most once a minute for each terminal."""
        now = self.context.pc.monotonic()
        if now >= self._seen_until:
            self._seen_alive, self._seen_until = set(), now + _KEEPALIVE_GAP
        if serial not in self._seen_alive:
            self._seen_alive.add(serial)
            self.deliver([api.TimeLog(terminal=serial, event="keepalive")])

    def deliver(self, records: Sequence[api.TimeLog]) -> asyncio.Future[bool]:
        """True once the platform has accepted them all. Only then may the terminal be acknowledged."""
        parcel = _Parcel(deque(records), asyncio.get_running_loop().create_future())
        self._parcels.append(parcel)
        if not self._is_sending:
            self._is_sending = True
            self._tasks.spawn(self._send_all())
        return parcel.accepted

    async def stop(self) -> None:
        self._is_sending = True  # so that nothing starts it again
        await self._tasks.stop()

    async def _send_all(self) -> None:
        while self._parcels:
            records, parcels = self._next_batch()
            is_accepted = not records or await self._send(records)
            for parcel in parcels:
                if not (is_accepted and parcel.unsent):
                    parcel.settle(is_accepted)
        self._is_sending = False

    async def _send(self, records: list[api.TimeLog]) -> bool:
        try:
            await self.context.platform.deliver(
                api.TIMELOG, api.TimeLogBatch.model_construct(logs=records), len(records)
            )
        except PlatformError as error:
            if str(error) != self._last_failure:  # a whole fleet tries again every minute
                log.warning("pushed records stay on their terminals: %s", error)
            self._last_failure = str(error)
            return False
        if self._last_failure:
            log.info("the platform takes pushed records again")
        self._last_failure = ""
        return True

    def _next_batch(self) -> tuple[list[api.TimeLog], list[_Parcel]]:
        records: list[api.TimeLog] = []
        parcels, size = [], 0
        while self._parcels:
            parcel = self._parcels[0]
            parcels.append(parcel)
            while parcel.unsent and not parcel.accepted.done():
                size += _text_size(parcel.unsent[0])
                if records and (len(records) == _BATCH_SIZE or size > _BATCH_TEXT):
                    return records, parcels
                record = parcel.unsent.popleft()
                if record.offset is None:
                    record.offset = _offset_at(self.context.zone, record.time[:_TIME_LIMIT])
                records.append(record)
            self._parcels.popleft()
        return records, parcels
