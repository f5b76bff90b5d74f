"""One TCP connection that is read as a stream, on whichever network it is made."""

import asyncio
from typing import Any


class Line(asyncio.Protocol):
    """A reset reads as the end of the stream. A peer that sends faster than it is read is paused."""

    __slots__ = ("reader", "transport")

    def __init__(self) -> None:
        self.reader = asyncio.StreamReader()

    def connection_made(self, transport: Any) -> None:
        self.transport: asyncio.Transport = transport
        self.reader.set_transport(transport)

    def data_received(self, data: bytes) -> None:
        self.reader.feed_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self.reader.feed_eof()

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)
