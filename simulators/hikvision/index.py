"""Finds events by bisection, so that a page costs the same in a log of any size."""

from bisect import bisect_left, bisect_right, insort
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ...timebase.moments import Wall
from ...wire.hikvision.events import major_and_minor
from ..log import Log, Record

_CODE, _NUMBER, _STAMP = attrgetter("code"), attrgetter("number"), attrgetter("stamp")
_VIEWS_KEPT = 16


class Filter(NamedTuple):
    major: int = 0  # 0 is any, here and for the minor
    minor: int = 0
    users: frozenset[str] | None = None

    def applied_to(self, records: list[Record]) -> list[Record]:
        codes = {code: major_and_minor(code) for code in set(map(_CODE, records))}
        wanted = {
            code for code, (major, minor) in codes.items() if self.major in (0, major) and self.minor in (0, minor)
        }
        return [each for each in records if each.code in wanted and (self.users is None or each.user in self.users)]


class Span(NamedTuple):
    """Serials and screen times, ends included."""

    first: int
    last: int
    start: Wall
    end: Wall


class Matches(NamedTuple):
    """A search's result, as places in a list that is not copied."""

    records: list[Record]
    places: range

    def page(self, position: int, size: int, *, reverse: bool) -> list[Record]:
        places = self.places[::-1] if reverse else self.places
        return [self.records[place] for place in places[position : position + size]]

    def frozen(self) -> "Matches":
        return Matches(self.records[self.places.start : self.places.stop], range(len(self.places)))


def _window(records: list[Record], span: Span, low: int, high: int) -> Matches:
    low = bisect_left(records, span.start, low, high, key=_STAMP)
    return Matches(records, range(low, bisect_right(records, span.end, low, high, key=_STAMP)))


class _View:
    """The events that pass one filter."""

    __slots__ = ("_by_serial", "_by_time", "_filter", "_next", "_sorted", "_steps_back")

    def __init__(self, wanted: Filter) -> None:
        self._filter = wanted
        self._next = 0
        self._by_serial: list[Record] = []
        self._steps_back: list[int] = []  # serials stamped earlier than the event before them
        self._by_time: list[Record] | None = None  # made when first needed
        self._sorted: tuple[Span, Matches] | None = None

    def catch_up(self, log: Log) -> None:
        records, oldest = self._by_serial, log.first_number
        if records and records[0].number < oldest:
            del records[: bisect_left(records, oldest, key=_NUMBER)]
            del self._steps_back[: bisect_right(self._steps_back, oldest)]
            self._by_time = self._sorted = None
        if self._next != log.next_number and (new := self._filter.applied_to(log.since(self._next))):
            self._add(new)
        self._next = log.next_number

    def _add(self, new: list[Record]) -> None:
        pairs = pairwise(self._by_serial[-1:] + new)
        self._steps_back += [record.number for before, record in pairs if record.stamp < before.stamp]
        self._by_serial += new
        if self._by_time is not None:
            for record in new:
                insort(self._by_time, record, key=_STAMP)
        if self._sorted and new[0].number <= self._sorted[0].last:
            self._sorted = None

    def find(self, span: Span, *, by_time: bool) -> Matches:
        records = self._by_serial
        low = bisect_left(records, span.first, key=_NUMBER)
        high = bisect_right(records, span.last, low, key=_NUMBER)
        if bisect_right(self._steps_back, span.first) >= bisect_right(self._steps_back, span.last):
            return _window(records, span, low, high)  # the two orders agree here
        if self._by_time is None:
            self._by_time = sorted(records, key=_STAMP)
        window = _window(self._by_time, span, 0, len(records))
        if by_time and high - low == len(records):
            return window
        if self._sorted is None or self._sorted[0] != span:
            fewer = records[low:high] if high - low < len(window.places) else window.frozen().records
            found = [each for each in fewer if span.first <= each.number <= span.last]
            found = [each for each in found if span.start <= each.stamp <= span.end]
            found.sort(key=_STAMP if by_time else _NUMBER)
            self._sorted = span, Matches(found, range(len(found)))
        return self._sorted[1]


class EventIndex:
    """A view is built at the first search with its filter, and from then on only brought up to date."""

    __slots__ = ("_by_time", "_log", "_views", "_wipes")

    def __init__(self, log: Log, *, by_time: bool) -> None:
        self._log = log
        self._by_time = by_time
        self._wipes = log.wipes
        self._views: dict[Filter, _View] = {}

    def find(self, wanted: Filter, span: Span) -> Matches:
        if self._wipes != self._log.wipes:
            self._wipes = self._log.wipes
            self._views.clear()
        view = self._views.pop(wanted) if wanted in self._views else _View(wanted)
        self._views[wanted] = view  # at the end, so that the idle ones are dropped
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]
        view.catch_up(self._log)
        return view.find(span, by_time=self._by_time)
