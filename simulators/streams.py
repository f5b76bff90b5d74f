"""Clients that hold a connection open to hear of events."""

import asyncio
from collections.abc import Callable

from ..timebase.clock import Clock, Timer

_UNREAD_LIMIT = 4 << 20


class Subscriber:
    """One open stream. With `heartbeat`, the part from `beat` is sent after that many seconds of silence."""

    __slots__ = ("_beat", "_heartbeat", "_time", "_timer", "transport")

    def __init__(
        self, transport: asyncio.Transport, time: Clock, heartbeat: float | None, beat: Callable[[], bytes]
    ) -> None:
        self.transport = transport
        self._time = time
        self._heartbeat = heartbeat
        self._beat = beat
        self._timer: Timer | None = None

    def send(self, data: bytes) -> None:
        self.stop()
        if self.transport.get_write_buffer_size() > _UNREAD_LIMIT:
            self.transport.abort()
        if not self.transport.is_closing():
            self.transport.write(data)
            if self._heartbeat:
                self._timer = self._time.call_later(self._heartbeat, lambda: self.send(self._beat()))

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    async def stay(self) -> None:
        """Waits for ever: the server cancels it when the client goes away."""
        try:
            await asyncio.get_running_loop().create_future()
        finally:
            self.stop()
