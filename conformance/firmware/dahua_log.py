"""A Dahua's record search."""

from ...timebase.moments import wall_of
from ...wire.dahua import cgi
from ...wire.dahua.records import LOG_TABLE, USUAL_COUNT, Row, decode_page
from .findings import Findings, Outcome
from .http_session import HttpSession, Rejected
from .paged_log import SAMPLE, TOO_SHORT, Entry, PagedLog

_REAL_TIMES = range(int(wall_of(1999, 12, 30)), int(wall_of(2100, 1, 1)))
_LARGE_COUNT = 2 * USUAL_COUNT


class Finder:
    def __init__(self, findings: Findings, session: HttpSession) -> None:
        self._findings = findings
        self._session = session

    async def _call(self, action: str, **parameters: object) -> bytes:
        return await self._session.call(
            "GET", cgi.encode_target("recordFinder", action, {"name": LOG_TABLE, **parameters})
        )

    async def size(self) -> int:
        return cgi.number(cgi.decode_lines(await self._call("getQuerySize")), "count")

    async def rows(self, action: str, **parameters: object) -> list[Row]:
        body = await self._call(action, **parameters)
        rows = decode_page(body)
        self._findings.measure("total_count", b"totalCount=" in body[:200])
        return rows

    async def all_from(self, position: int, size: int = SAMPLE) -> list[Row]:
        rows: list[Row] = []
        while len(rows) <= 2 * SAMPLE and (
            page := await self.rows("doSeekFind", offset=position + len(rows), count=size)
        ):
            rows += page
        return rows


def _entries_of(rows: list[Row]) -> list[Entry]:
    return [Entry(row.number, row.time if row.time in _REAL_TIMES else None) for row in rows]


class DahuaLog(PagedLog):
    def __init__(self, findings: Findings, count: int, finder: Finder) -> None:
        super().__init__(findings, count)
        self._finder = finder
        self.rows: list[Row] = []

    async def read_from(self, position: int, page_size: int) -> list[Entry]:
        rows = await self._finder.all_from(position, page_size)
        self.rows = self.rows or rows
        return _entries_of(rows)

    async def window(self, start: int, end: int, count: int = SAMPLE) -> list[Entry]:
        return _entries_of(await self._finder.rows("find", StartTime=start, EndTime=end, offset=0, count=count))

    def last_two_times(self) -> list[int]:
        """`find` may not be pageable, so both must be the times of few records."""
        times = super().last_two_times()
        return times if sum(len(self.stamped(time)) for time in times) <= 10 else []

    async def examine_more(self) -> None:
        await self.findings.judge("find-offset", self._find_offset())
        await self.findings.judge("large-count", self._large_count())
        await self.findings.judge("page-cap", self._page_cap())

    async def _find_offset(self) -> Outcome:
        if self.count < 2:
            return None, TOO_SHORT
        first, second = [await self._finder.rows("find", offset=offset, count=1) for offset in (0, 1)]
        if first == second:
            self.findings.measure("find_offset", "ignored")
            return False, "offsets 0 and 1 gave the same record"
        try:
            await self._finder.rows("find", count=1)
        except Rejected:
            self.findings.measure("find_offset", "required")
        else:
            self.findings.measure("find_offset", "honoured")
        return True, "offsets 0 and 1 gave different records"

    async def _large_count(self) -> Outcome:
        """No record is that old, so any that comes has escaped the window."""
        if not self.count:
            return None, TOO_SHORT
        if await self.window(1, 2):
            return None, "the window does not apply to a small count either"
        found = len(await self.window(1, 2, USUAL_COUNT + 1))
        self.findings.measure("large_count", "unfiltered" if found else "filtered")
        return not found, f"a window in 1970 gave {found} records"

    async def _page_cap(self) -> Outcome:
        cap = len(await self._finder.rows("doSeekFind", offset=0, count=_LARGE_COUNT))
        if cap >= min(self.count, _LARGE_COUNT):
            return (
                (True, f"a reply holds {cap} or more") if cap >= USUAL_COUNT else (None, "the whole log fits one reply")
            )
        self.findings.measure("row_cap", cap)
        tells = bool(self.findings.switches.get("total_count"))
        return tells or cap >= USUAL_COUNT, f"a reply holds {cap}, with {'a' if tells else 'no'} total to show the cut"
