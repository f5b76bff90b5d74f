"""One direction of a connection. What is held back in it stays in order, and is held in wire time."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial

Send = Callable[[bytes], object]


class Lane:
    def __init__(self, deliver: Send) -> None:
        self._deliver = deliver
        self._loop = asyncio.get_running_loop()
        self._queue: deque[tuple[float, Callable[[], object]]] = deque()
        self._opens = 0.0  # nothing that is sent from now on leaves before this time
        self.is_dead = False

    @property
    def is_clear(self) -> bool:
        return not self._queue and not self.is_dead

    def hold(self, seconds: float) -> None:
        """What is sent next leaves no sooner than this long from now."""
        self._opens = max(self._opens, self._loop.time() + seconds)

    def space(self, seconds: float) -> None:
        """What is sent next leaves this long after what was sent last."""
        self._opens = max(self._opens, self._loop.time()) + seconds

    def send(self, data: bytes) -> None:
        if data and not self.is_dead:
            self.then(partial(self._deliver, data))

    def then(self, action: Callable[[], object]) -> None:
        """Acts once all that was sent has left."""
        if not self._queue and self._opens <= self._loop.time():
            action()
            return
        self._queue.append((self._opens, action))
        if len(self._queue) == 1:
            self._loop.call_at(self._opens, self._release)

    def _release(self) -> None:
        self._queue[0][1]()  # it stays queued meanwhile, so that what it causes cannot overtake the rest
        self._queue.popleft()
        if self._queue:
            self._loop.call_at(self._queue[0][0], self._release)
