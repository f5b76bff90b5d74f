"""The bytes around each step. A long run's idle polls are not kept, so its memory stays flat."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..timebase.moments import Instant
from .history import Frame

FRAMES_AFTER_STEP = 40
FRAME_LIMIT = 4000
BYTES_KEPT = 4096


class Captured(NamedTuple):
    at: Instant
    link: str
    inbound: bool
    data: bytes
    describe: Callable[[bytes], str]

    def frame(self) -> Frame:
        return Frame(self.at, self.link, self.inbound, self.describe(self.data))


class WireLog:
    def __init__(self) -> None:
        self.keeps_all = False  # for watching live: every frame is captured, and the latest are kept
        self.count = 0
        self._first: list[Captured] = []
        self.latest: deque[Captured] = deque(maxlen=FRAME_LIMIT // 4)

    def add(self, captured: Captured) -> None:
        self.count += 1
        is_early = not self.keeps_all and len(self._first) < FRAME_LIMIT * 3 // 4
        (self._first if is_early else self.latest).append(captured)

    def newest(self, after: int) -> Iterator[tuple[int, Captured]]:
        """The latest frames whose numbers are past `after`, newest first and not yet decoded."""
        return zip(range(self.count, after, -1), reversed(self.latest), strict=False)

    def frames(self) -> Iterator[Frame]:
        return (captured.frame() for captured in (*self._first, *self.latest))
