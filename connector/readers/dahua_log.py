"""Pages through a Dahua's log, which caps every reply without saying so and may ignore `offset` on `find`.

`doSeekFind` does page, but in a full log each punch moves every offset. So each page must overlap the last record
read, and record numbers, which have no gaps, say where to look for it.
"""

import zlib
from typing import NamedTuple

from ...wire.dahua.records import Row
from ..clients.dahua import PAGE, DahuaClient
from .reader import TerminalError

_MISSES = 8


class Anchor(NamedTuple):
    """Tells a record from another that has its number after a wipe."""

    number: int
    time: int
    user: int

    @classmethod
    def of(cls, row: Row) -> "Anchor":
        return cls(row.number, row.time, zlib.crc32(row.user.encode()))


class DahuaLog:
    def __init__(self, client: DahuaClient) -> None:
        self._client = client
        self._first: int | None = None  # the number at offset 0, when last seen
        self._cap_at_least = 2
        self.sample: Row | None = None  # any row lately seen, which shows what fields the firmware sends

    async def _seek(self, offset: int, count: int = PAGE) -> list[Row]:
        page = await self._client.seek(offset, count)
        self._first = page[0].number - offset if page else None
        if page:
            self.sample = page[-1]
            self._cap_at_least = max(self._cap_at_least, len(page))
        return page

    def is_last_page(self, page: list[Row]) -> bool:
        """A page is known to be uncut only if the terminal has sent a longer one."""
        return len(page) < self._cap_at_least

    async def newest(self) -> Row | None:
        for _ in range(_MISSES):
            size = await self._client.size()
            if not size:
                return None
            if page := await self._seek(size - 1, 1):
                return page[0]
        raise TerminalError("the terminal counts records that doSeekFind does not find")

    async def ends_with(self, anchor: Anchor | None) -> bool:
        """One small request that can show that nothing is new. False only means that something may be."""
        if anchor is None:
            return not await self._seek(0, 1)
        if self._first is None or anchor.number < self._first:
            return False
        return list(map(Anchor.of, await self._seek(anchor.number - self._first, 2))) == [anchor]

    async def _page_with(self, anchor: Anchor) -> list[Row] | None:
        """A page that holds the anchor; None if that record is gone."""
        for misses in range(_MISSES):
            is_fresh = self._first is None
            if is_fresh:
                await self._seek(0, 1)
            if self._first is None:
                return None
            offset = max(0, anchor.number - self._first - max(0, misses - 1))  # early, if the log keeps moving
            page = await self._seek(offset)
            if not page:
                if is_fresh:
                    return None
            elif page[0].number <= anchor.number <= page[-1].number:
                return page if any(row.number == anchor.number and Anchor.of(row) == anchor for row in page) else None
            elif offset == 0 and page[0].number > anchor.number:
                return None
        raise TerminalError("the log kept moving while it was read, or doSeekFind does not page")

    async def after(self, anchor: Anchor | None) -> tuple[list[Row], Anchor | None]:
        """The records that follow the anchor, or all if it is gone, and the last record in the log."""
        rows: list[Row] = []
        stalls = 0
        while stalls < _MISSES:
            page = await self._page_with(anchor) if anchor else None
            if anchor and page:
                new = [row for row in page if row.number > anchor.number]
            else:
                new = page = await self._seek(0)
            rows += new
            stalls += not (new and new is not page)
            anchor = Anchor.of(page[-1]) if page else None
            if self.is_last_page(page):
                return rows, anchor
        raise TerminalError("the log kept moving while it was read, or doSeekFind does not page")

    async def _is_whole(self, page: list[Row]) -> bool:
        if not self.is_last_page(page) and len(page) < PAGE:
            if await self._client.size() <= len(page):
                return True
            await self._seek(0, len(page) + 1)  # shows whether the terminal can send more
        return self.is_last_page(page)

    async def between(self, first: int, last: int | None) -> list[Row]:
        """At least the records stamped in a span, perhaps with others and with repeats."""
        page = await self._client.find(first, last)
        if await self._is_whole(page):
            return page
        if last is None or last <= first:
            return page + (await self.after(Anchor.of(page[-1])))[0]
        middle = (first + last) // 2
        return await self.between(first, middle) + await self.between(middle + 1, last)
