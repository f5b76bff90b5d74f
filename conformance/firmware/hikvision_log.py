"""A Hikvision's event search."""

import json
from collections.abc import Callable
from itertools import count, pairwise
from typing import Any

from ...timebase.moments import HOUR, Wall
from ...timebase.zones import RuleZone, format_offset
from ...wire.errors import WireError
from ...wire.hikvision.documents import JSON, load_json
from ...wire.hikvision.events import HIGHEST_SERIAL, NTP_SYNC, UNLOCKED, Event, Page, code_of, decode_page
from ...wire.hikvision.times import format_time
from .findings import Findings, Outcome
from .http_session import HttpSession, Rejected
from .paged_log import SAMPLE, TOO_SHORT, Entry, PagedLog

_EVENTS = "/ISAPI/AccessControl/AcsEvent"
_LARGEST_PAGE = 1000
_USUAL_PAGE = 30
_ID_LENGTHS = range(15, 65)


def another_offset(offset: int, by: int = HOUR) -> int:
    return offset - by if offset > 0 else offset + by


class Search:
    def __init__(self, session: HttpSession) -> None:
        self._session = session
        self._ids = count(1)
        self.largest = _LARGEST_PAGE  # that may be asked for
        self.has_status = False  # a punch has come with an `attendanceStatus`

    def new_id(self) -> str:
        return f"probe{next(self._ids)}"

    async def page(self, position: int, size: int, search_id: str = "probe", **conditions: object) -> Page:
        paging = {"searchID": search_id, "searchResultPosition": position, "maxResults": min(size, self.largest)}
        body = json.dumps({"AcsEventCond": {**paging, "major": 0, "minor": 0, **conditions}}).encode()
        try:
            answer = await self._session.call("POST", f"{_EVENTS}?format=json", body, JSON)
        except Rejected:
            if size == 1 or min(size, self.largest) <= (stated := await self.stated_cap() or _USUAL_PAGE):
                raise
            self.largest = stated  # firmware may refuse a page that it would have to cut
            return await self.page(position, size, search_id, **conditions)
        self.has_status |= b'"attendanceStatus"' in answer
        return decode_page(answer)

    async def all_from(
        self, position: int, size: int = _USUAL_PAGE, search_id: str = "", **conditions: object
    ) -> list[Event]:
        events: list[Event] = []
        search_id = search_id or self.new_id()
        while len(events) <= 2 * SAMPLE:
            page = await self.page(position + len(events), size, search_id, **conditions)
            events += page.events
            if not (page.more and page.events):
                break
        return events

    async def after(self, serial: int) -> list[Event]:
        """Always under one id, since a terminal remembers few searches."""
        first = min(serial + 1, HIGHEST_SERIAL)
        events = await self.all_from(0, search_id="probe", beginSerialNo=first, endSerialNo=HIGHEST_SERIAL)
        return sorted((event for event in events if event.serial > serial), key=lambda event: event.serial)

    async def accepts(self, search_id: str = "probe", **conditions: object) -> bool:
        try:
            await self.page(0, 1, search_id, **conditions)
        except Rejected:
            return False
        return True

    async def _number(self, method: str, target: str, body: bytes | None, *path: str) -> int | None:
        """None if the terminal does not serve it."""
        try:
            found: Any = load_json(
                await self._session.call(method, f"{target}?format=json", body, JSON if body else "")
            )
            for key in path:
                found = found[key]
        except (WireError, LookupError, TypeError):
            return None
        return found if type(found) is int else None

    async def stated_cap(self) -> int | None:
        return await self._number(
            "GET", f"{_EVENTS}/capabilities", None, "AcsEvent", "AcsEventCond", "maxResults", "@max"
        )

    async def stated_total(self) -> int | None:
        body = json.dumps({"AcsEventTotalNumCond": {"major": 0, "minor": 0}}).encode()
        return await self._number("POST", f"{_EVENTS}TotalNum", body, "AcsEventTotalNum", "totalNum")

    async def longest_id(self) -> int:
        low, high = _ID_LENGTHS[0], _ID_LENGTHS[-1]
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if await self.accepts("p" * middle) else (low, middle - 1)
        return low


def entries_of(events: list[Event]) -> list[Entry]:
    return [Entry(event.serial, None if event.digits is None else int(event.digits)) for event in events]


def is_sync(event: Event) -> bool:
    return code_of(event.major, event.minor) == NTP_SYNC


class HikvisionLog(PagedLog):
    def __init__(self, findings: Findings, count: int, search: Search, zone: RuleZone | None, label: int) -> None:
        super().__init__(findings, count)
        self._search = search
        self._zone = zone
        self._label = label  # the offset that the clock prints now
        self.events: list[Event] = []

    async def read_from(self, position: int, page_size: int) -> list[Entry]:
        events = await self._search.all_from(position, page_size)
        self.events = self.events or events
        return entries_of(events)

    def _label_for(self, digits: Wall) -> int:
        """In a zone with summer time, the label of the nearest record."""
        if not (self._zone and self._zone.summer):
            return self._label
        labelled = [(abs(each.digits - digits), each.label) for each in self.events if each.digits is not None]
        label = min(labelled, key=lambda each: each[0])[1] if labelled else None
        return self._zone.offset_for(digits) if label is None else label

    def _bound(self, time: int) -> str:
        return format_time(Wall(time), self._label_for(Wall(time)))

    def _foreign_bound(self, time: int) -> str:
        own = self._label_for(Wall(time))
        other = another_offset(own, 3 * HOUR)
        return format_time(Wall(time + other - own), other)

    async def _window(self, start: int, end: int, written: Callable[[int], str]) -> list[Entry]:
        return entries_of(await self._search.all_from(0, startTime=written(start), endTime=written(end)))

    async def window(self, start: int, end: int) -> list[Entry]:
        return await self._window(start, end, self._bound)

    async def counted(self) -> Outcome:
        ok, seen = await super().counted()
        total = await self._search.stated_total()
        return (ok, seen) if total in (None, self.count) else (False, f"{seen}; AcsEventTotalNum says {total}")

    async def examine_more(self) -> None:
        findings = self.findings
        await findings.judge("window-offset", self._foreign_window())
        await findings.judge("serial-range", self._serial_range())
        await findings.judge("page-cap", self._page_cap())
        findings.decide("record-offsets", *self._offsets())
        self.measure_order(self.sample)
        self._measure_punches(sorted(self.events, key=lambda event: event.serial))

    async def _foreign_window(self) -> Outcome:
        times = [entry.time for entry in self.sample if entry.time is not None]
        if not times:
            return None, TOO_SHORT
        time, written = max(times), self._foreign_bound(max(times))
        own = await self.window(time - 1, time + 1)
        if not own:
            return None, "the window found nothing in the terminal's own offset either"
        try:
            foreign = await self._window(time - 1, time + 1, self._foreign_bound)
        except Rejected:
            return True, f"a window around {written} was refused"
        return foreign == own, f"a window around {written} gave {'the same' if foreign == own else 'other'} records"

    async def _serial_range(self) -> Outcome:
        if len(self.sample) < 2:
            return None, TOO_SHORT
        serial = self.sample[len(self.sample) // 2].number
        page = await self._search.page(0, 10, beginSerialNo=serial, endSerialNo=serial)
        found = [event.serial for event in page.events]
        return found == [serial], f"a search for serial {serial} gave {found}"

    async def _page_cap(self) -> Outcome:
        page = await self._search.page(0, _LARGEST_PAGE)
        cap, stated = len(page.events), await self._search.stated_cap()
        if cap >= self.count:
            return None, "the whole log fits one page"
        self.findings.measure("page_cap", cap)
        if stated is None:
            return None, f"a page holds {cap}, and the capabilities state no limit"
        return cap >= min(stated, self._search.largest), f"a page holds {cap}, and the capabilities say {stated}"

    def _offsets(self) -> Outcome:
        stamps = [(event.serial, event.digits, event.label) for event in self.events if event.digits is not None]
        if not stamps:
            return None, TOO_SHORT
        self.findings.measure("time_format", "space_no_offset" if stamps[-1][2] is None else "offset")
        for serial, digits, label in stamps:
            if label is None:
                return False, f"record {serial} has no offset"
            if self._zone is None:
                return None, "the zone cannot be read"
            right = self._zone.offset_for(digits)
            if right != label != self._zone.offset_at(self._zone.instant(digits) + HOUR):  # autumn's repeated hour
                return False, f"record {serial} has {format_offset(label)}, and the zone gives {format_offset(right)}"
        return True, f"the last {len(stamps)} records have it"

    def measure_order(self, entries: list[Entry]) -> None:
        by_serial, by_time = self.orders(entries)
        if by_serial != by_time:
            self.findings.measure("order", "time" if by_time else "serial")

    def _measure_punches(self, events: list[Event]) -> None:
        punches = [event for event in events if event.is_punch and event.digits is not None]
        if any(map(is_sync, events)):
            self.findings.measure("ntp_noise", True)
        if punches and not self._search.has_status:
            self.findings.measure("attendance_status", "absent")
        elif any(punch.direction != "none" for punch in punches):
            self.findings.measure("attendance_status", "real")
        self._measure_unlocking(events)
        self._measure_ghosts(punches)

    def _measure_unlocking(self, events: list[Event]) -> None:
        punched = {(event.serial, event.digits) for event in events if event.is_punch}
        for event in events:
            before, after = ((event.serial + step, event.digits) in punched for step in (-1, 1))
            if code_of(event.major, event.minor) == UNLOCKED and before != after:
                self.findings.measure("unlock_first", after)

    def _measure_ghosts(self, punches: list[Event]) -> None:
        """A sample of the newest records can start between a punch and its ghost, so only the newest hours count."""
        times = {punch.serial: int(punch.digits or 0) for punch in punches}
        pairs = [
            (first.serial, second.serial)
            for first, second in pairwise(punches)
            if (second.serial - first.serial, times[second.serial] - times[first.serial]) == (1, HOUR)
            and first.user == second.user
        ]
        paired = {serial for pair in pairs for serial in pair}
        horizon = min(times.values(), default=0) + HOUR if self.start else 0
        if any(serial not in paired for serial, time in times.items() if time > horizon):
            self.findings.measure("ghost_hour", False)
        elif len(paired) == 2 * len(pairs) > 2:
            self.findings.measure("ghost_hour", True)
