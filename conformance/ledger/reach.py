"""When the connector had a fair chance to reach a terminal."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache

from ...stage.history import History
from ...timebase.moments import Instant

_READ_TIME = 5  # seconds that a poll needs to be left alone
_STILL_READ_TIME = 0.005  # the same, if time stands still meanwhile


class Reach:
    def __init__(self, history: History) -> None:
        self._history = history
        self._blocked = cache(self._merged_spans)

    def _merged_spans(self, terminal: str, with_platform: bool) -> tuple[list[Instant], list[Instant]]:
        # A push terminal is acknowledged only after the platform accepts, so it is out of reach with the platform.
        with_platform |= not self._history.terminals[terminal].polled
        parties = (terminal, "connector", "platform") if with_platform else (terminal, "connector")
        starts: list[Instant] = []
        ends: list[Instant] = []
        for span in sorted((span for span in self._history.spans if span.of in parties), key=lambda span: span.start):
            end = self._history.end if span.end is None else span.end
            if ends and span.start <= ends[-1]:
                ends[-1] = max(ends[-1], end)
            else:
                starts.append(span.start)
                ends.append(end)
        return starts, ends

    def stretches(
        self, terminal: str, start: Instant, end: Instant, *, with_platform: bool = False
    ) -> Iterator[tuple[Instant, Instant]]:
        """The unbroken times of reach between two instants."""
        starts, ends = self._blocked(terminal, with_platform)
        start = max(start, self._history.start)
        for index in range(bisect_right(ends, start), len(starts)):
            if starts[index] >= end:
                break
            if starts[index] > start:
                yield start, starts[index]
            start = ends[index]
        if start < end:
            yield start, end

    def first_chance(
        self, terminal: str, start: Instant, end: Instant, needed: float, *, with_platform: bool = False
    ) -> Instant | None:
        """When the terminal had first been in reach for `needed` seconds on end."""
        stretches = self.stretches(terminal, start, end, with_platform=with_platform)
        return next((first + needed for first, last in stretches if last - first >= needed), None)

    def was_polled(self, terminal: str, start: Instant, end: Instant) -> bool:
        """In reach for a poll interval in all, with a poll that nothing interrupted."""
        polls, stretches = self._history.still_polls, list(self.stretches(terminal, start, end))
        return sum(last - first for first, last in stretches) >= self._history.poll and any(
            bisect_right(polls, first) < bisect_left(polls, last) for first, last in stretches
        )

    def first_read(self, terminal: str) -> Instant | None:
        """The first contact that nothing interrupted; None if there was none."""
        needed = _STILL_READ_TIME if self._history.still_polls else _READ_TIME
        for contact in self._history.terminals[terminal].first_contacts:
            if self.first_chance(terminal, contact, contact + needed, needed - 1e-3) is not None:
                return contact
        return None
