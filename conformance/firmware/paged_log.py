"""The checks of a log that is searched and read in pages."""

from abc import ABC, abstractmethod
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from .findings import Findings, Outcome

SAMPLE = 120  # the newest records are read, and no more, so a full terminal is not kept busy
TOO_SHORT = "the log is too short: punch twice, or use --punch"
_SMALL_PAGE = 7


class Entry(NamedTuple):
    number: int
    time: int | None  # on the scale of the terminal's search bounds; None if it is no real time


class PagedLog(ABC):
    """Made anew for each reading of the log."""

    def __init__(self, findings: Findings, count: int) -> None:
        self.findings = findings
        self.count = count
        self.start = max(0, count - SAMPLE)
        self.sample: list[Entry] = []

    @abstractmethod
    async def read_from(self, position: int, page_size: int) -> list[Entry]:
        """To the end of the log, or well past `SAMPLE` records if it has none."""

    @abstractmethod
    async def window(self, start: int, end: int) -> list[Entry]: ...

    @abstractmethod
    async def examine_more(self) -> None: ...

    async def counted(self) -> Outcome:
        found = self.start + len(self.sample)
        return found == self.count, f"{self.count} records are stated, and paging ends after {found}"

    async def examine(self) -> None:
        findings = self.findings
        await findings.judge("paging", self._paging())
        findings.decide("record-order", *self._order())
        findings.decide("record-times", *self._times())
        if self.sample or findings.checks["paging"].ok is not False:
            await findings.judge("record-count", self.counted())
        await findings.judge("window-bounds", self._bounds())
        await self.examine_more()

    async def _paging(self) -> Outcome:
        self.sample = await self.read_from(self.start, SAMPLE)
        if len(self.sample) < 2:
            return None, TOO_SHORT
        size = _SMALL_PAGE if len(self.sample) > _SMALL_PAGE else 1
        again = await self.read_from(self.start, size)
        for entries in (self.sample, again):
            if repeated := [entry.number for entry, times in Counter(entries).items() if times > 1]:
                return False, f"record {repeated[0]} came more than once"
        if again != self.sample:
            missing = sorted(entry.number for entry in set(again) ^ set(self.sample))
            what = f"record {missing[0]} came in only one of them" if missing else "their order differs"
            return False, f"large pages gave {len(self.sample)} records and pages of {size} gave {len(again)}: {what}"
        return True, f"the last {len(again)} records came alike in large pages and in pages of {size}"

    def orders(self, entries: list[Entry]) -> tuple[bool, bool]:
        """Whether they are sorted by number, and whether by time."""
        times = [entry.time for entry in entries if entry.time is not None]
        return all(a.number < b.number for a, b in pairwise(entries)), times == sorted(times)

    def _order(self) -> Outcome:
        if len(self.sample) < 2:
            return None, TOO_SHORT
        names = [name for name, holds in zip(("number", "time"), self.orders(self.sample), strict=True) if holds]
        return bool(names), f"the last {len(self.sample)} records are sorted by {' and '.join(names) or 'neither'}"

    def _times(self) -> Outcome:
        if not self.sample:
            return None, TOO_SHORT
        bad = [entry.number for entry in self.sample if entry.time is None]
        return not bad, f"record {bad[0]} has no real time" if bad else f"the last {len(self.sample)} records have one"

    def last_two_times(self) -> list[int]:
        """Empty unless there are two."""
        times = sorted({entry.time for entry in self.sample if entry.time is not None})[-2:]
        return times if len(times) == 2 else []

    def stamped(self, time: int) -> set[Entry]:
        return {entry for entry in self.sample if entry.time == time}

    async def _bounds(self) -> Outcome:
        if not self.last_two_times():
            return None, TOO_SHORT
        early, late = self.last_two_times()
        for start, end, inside in ((late, late + 1, late), (early - 1, late - 1, None), (early, late, early)):
            found = set(await self.window(start, end))
            if outside := [each for each in found if each.time is not None and not start <= each.time <= end]:
                return False, f"a search found record {min(outside).number}, which lies outside its window"
            if inside is not None and (missed := self.stamped(inside) - found):
                return False, f"a search missed record {min(missed).number}, which is stamped at its start"
        end_bound = "inclusive" if self.stamped(late) <= found else "exclusive"
        self.findings.measure("end_bound", end_bound)
        return True, f"three windows gave the right records; the end is {end_bound}"
