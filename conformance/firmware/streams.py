"""Watches an endless answer."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ...timebase.clock import Clock

_CARRIED = 4096  # a match may lie across two reads
_MOST_MATCHES = 10_000

Sightings = list[tuple[float, bytes]]


@asynccontextmanager
async def watching(stream: asyncio.StreamReader, pattern: re.Pattern[bytes], clock: Clock) -> AsyncIterator[Sightings]:
    """A list that grows by the time and the first group of each match. Nothing else of the stream is kept."""
    seen: Sightings = []

    async def follow() -> None:
        text = b""
        while len(seen) < _MOST_MATCHES and (data := await stream.read(1 << 16)):
            text, end = text + data, 0
            for match in pattern.finditer(text):
                seen.append((clock.monotonic(), match[1]))
                end = match.end()
            text = text[end:][-_CARRIED:]

    task = asyncio.ensure_future(follow())
    try:
        yield seen
    finally:
        task.cancel()
