"""Reads a Hikvision, whose search is sorted by time and keeps changing while it is paged."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property

from ...timebase.moments import Wall
from ...timebase.zones import RuleZone, parse_posix
from ...wire.errors import WireError
from ...wire.hikvision.events import HIGHEST_SERIAL, Event, Page
from ...wire.hikvision.times import TimeSettings, format_time, parse_screen_time
from ..clients.hikvision import HikvisionClient
from .reader import START_OF_LOG, ClockReading, Entry, Reader

_TAIL = 3  # events that a mark is made from: a punch, with the door's two that name nobody

Conditions = Mapping[str, object]


class HikvisionReader(Reader):
    sets_clock = True
    _settings: TimeSettings
    _zone: RuleZone | None

    @cached_property
    def client(self) -> HikvisionClient:
        return HikvisionClient(self.terminal, self.network, self.timeout)

    async def shut_down(self) -> None:
        await self.client.close()

    def zone_from(self, text: str) -> RuleZone:
        return parse_posix(text)

    def zone_text(self, zone: RuleZone) -> str:
        return zone.posix()

    def is_punch(self, event: Event) -> bool:
        return event.is_punch

    def has_more(self, page: Page) -> bool:
        return page.more

    async def read_clock(self) -> ClockReading:
        settings = self._settings = await self.client.time()
        screen, label = parse_screen_time(settings.local_time or "")
        try:
            self._zone = self.zone_from(settings.zone or "")
        except ValueError:
            self._zone = None
        return ClockReading(screen, self._offset(screen, label), settings.ntp, settings.zone or "")

    def _offset(self, digits: Wall | None, label: int | None) -> int | None:
        if label is not None or digits is None or self._zone is None:
            return label
        return self._zone.offset_for(digits)

    async def set_clock(self, wall: Wall, offset: int | None, ntp: bool) -> None:
        await self.client.put_time(TimeSettings(ntp, format_time(wall, offset), self._settings.zone))

    async def set_zone(self, zone: RuleZone) -> None:
        await self.client.put_time(TimeSettings(self._settings.ntp, None, self.zone_text(zone)))

    async def end_mark(self) -> str:
        """The newest by time need not be the last, so the search is narrowed until one page holds the rest."""
        first = 1
        while True:
            page = await self._page({"timeReverseOrder": True}, first, HIGHEST_SERIAL)
            events = sorted(page.events)
            if not page.more:
                return _mark(events)
            first = max(first + 1, events[-_TAIL:][0].serial)

    async def after(self, mark: str) -> tuple[list[Entry], str]:
        if mark != START_OF_LOG:
            first, last = map(int, mark.split()[:2])
            events = await self._search({}, first)
            known = [event for event in events if event.serial <= last]
            if _mark(known) == mark:
                return self._entries(events[len(known) :]), mark if events == known else _mark(events)
        events = await self._search({}, 1)
        return self._entries(events), _mark(events)

    async def between(self, start: Wall, end: Wall | None, offset: int | None) -> list[Entry]:
        # A bound in another season may be read with that season's offset, and the end may be exclusive.
        slack = self._zone.summer.amount if self._zone and self._zone.summer else 0
        window = {"startTime": format_time(start - slack, offset)}
        if end is not None:
            window["endTime"] = format_time(end + slack + 1, offset)
        return self._entries(
            event
            for event in await self._search(window, 1)
            if event.digits is None or start <= event.digits <= (event.digits if end is None else end)
        )

    async def _page(self, conditions: Conditions, first: int, last: int, position: int = 0) -> Page:
        page = await self.client.access_events({**conditions, "beginSerialNo": first, "endSerialNo": last}, position)
        if not all(first <= event.serial <= last for event in page.events):
            raise WireError("the terminal ignores the serial range of a search")
        if page.more and not position < position + len(page.events) < page.total:
            raise WireError("the terminal says MORE on a page that is empty or the last")
        return page

    async def _search(self, conditions: Conditions, first: int) -> list[Event]:
        """Every match from a serial on, in serial order.

        One page is a whole answer. Across pages a new event can land among those already read, so only serials that
        exist are paged through, and then the search is made again for those after them.
        """
        events: list[Event] = []
        while self.has_more(page := await self._page(conditions, first, HIGHEST_SERIAL)):
            last = max(first + page.total - 1, max(page.events).serial)
            events += await self._closed_range(conditions, first, last)
            first = last + 1
        return events + sorted(page.events)

    async def _closed_range(self, conditions: Conditions, first: int, last: int) -> list[Event]:
        found: dict[int, Event] = {}
        position = total = 0
        while True:
            page = await self._page(conditions, first, last, position)
            found |= {event.serial: event for event in page.events}
            overwritten, total = total - page.total, page.total
            if overwritten > 0 and position:  # the rest has moved towards the front
                position = max(0, position - overwritten)
            elif self.has_more(page):
                position += len(page.events)
            elif len(found) < position + len(page.events):
                raise WireError("the terminal's pages repeat some events and leave others out")
            else:
                return sorted(found.values())

    def _entries(self, events: Iterable[Event]) -> list[Entry]:
        return [
            Entry(each.key, each.user, each.digits, each.direction, self._offset(each.digits, each.label))
            for each in events
            if self.is_punch(each)
        ]


def _mark(events: list[Event]) -> str:
    """Offsets are left out, since a change of zone puts new ones on old events."""
    tail = [(event.serial, event.digits, event.minor, event.user) for event in events[-_TAIL:]]
    if not tail:
        return START_OF_LOG
    return f"{tail[0][0]} {tail[-1][0]} {hashlib.blake2s(ascii(tail).encode(), digest_size=8).hexdigest()}"
