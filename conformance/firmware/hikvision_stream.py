"""Measures a Hikvision's event stream, at the cost of its slots and of its place in the replay."""

import re
from contextlib import AsyncExitStack
from itertools import pairwise
from statistics import median

from .findings import Findings
from .http_session import HttpSession
from .streams import Sightings, watching

_STREAM = "/ISAPI/Event/notification/alertStream"
_STORED_EVENT = re.compile(rb'"serialNo":\s*(\d+)[^{}]{0,1000}?"currentEvent":\s*false')
_WATCH = 3
_MOST_SLOTS = 8
_INSTANT = 100  # events in a second, above which the network sets the pace
_RETRY = 1


async def measure_streams(findings: Findings, session: HttpSession, *, has_news: bool) -> None:
    """`has_news` says that the log holds a punch that no stream can have had."""
    clock = findings.plan.clock
    async with AsyncExitStack() as streams:
        stream = await streams.enter_async_context(session.stream(_STREAM))
        if stream is None:
            findings.notes.append("The event stream was refused. Another client may be holding it.")
            return
        async with watching(stream, _STORED_EVENT, clock) as first:
            await clock.sleep(_WATCH)
        for slots in range(1, _MOST_SLOTS + 1):
            if not await streams.enter_async_context(session.stream(_STREAM)):
                findings.measure("stream_slots", slots)
                break
    if len(first) > 2:
        gap = median(later[0] - earlier[0] for earlier, later in pairwise(first))
        findings.measure("replay_rate", "instant" if gap * _INSTANT < 1 else round(1 / gap, 1))
    if has_news and not first:
        findings.measure("replay", "none")
    second = await _stream_again(findings, session)
    if first and second is not None:
        findings.measure("replay", "all" if second and second[0][1] == first[0][1] else "resume")


async def _stream_again(findings: Findings, session: HttpSession) -> Sightings | None:
    clock = findings.plan.clock
    dropped_at = clock.monotonic()
    while (waited := clock.monotonic() - dropped_at) <= findings.plan.wait:
        await clock.sleep(_RETRY)
        async with session.stream(_STREAM) as stream:
            if stream:
                if "stream_slots" in findings.switches:
                    findings.measure_time("slot_linger", round(waited) and round(waited) + _RETRY)
                async with watching(stream, _STORED_EVENT, clock) as seen:
                    await clock.sleep(_WATCH)
                return seen
    return None
