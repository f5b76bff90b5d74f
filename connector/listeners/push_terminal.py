"""The server that XML push terminals dial."""

import asyncio
from collections.abc import Callable
from typing import Any

from ...network.interface import Address, Listener
from ...network.line import Line
from ...runtime.tasks import Tasks
from ...timebase.moments import HOUR
from ...wire import platform_api as api
from ...wire.errors import WireError
from ...wire.push_terminal import messages
from ...wire.push_terminal.frames import FrameSplitter
from ..context import Context, log
from .base import SLOW_LIMIT, PushListener
from .forwarder import Forwarder, checked_serial

IDLE_LIMIT = HOUR  # of wire time, between messages
_READ_SIZE = _UNREAD_LIMIT = 1 << 16


class _Call(Line):
    def __init__(self, answer: Callable[[Line], None]) -> None:
        super().__init__()
        self._answer = answer

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._answer(self)

    def eof_received(self) -> bool:
        self.reader.feed_eof()
        return True  # a peer that has finished sending may still be waiting for its reply


def _time_log(message: messages.Message) -> api.TimeLog:
    record = api.TimeLog(
        terminal=message.serial,
        trans_id=message.trans_id or None,
        user=message.text("UserID"),
        time=message.time,
        direction=message.direction,
        photo=message.text("LogImage") or None,
    )
    if message.event == messages.ADMIN_LOG:
        record.event, record.action, record.admin = "admin", message.text("Action"), message.text("AdminID")
    elif message.event != messages.TIME_LOG:  # an unknown event is kept too, or it would block the queue
        record.event, record.action = "alarm", message.text("Type") or message.event
    return record


class PushTerminalListener(PushListener):
    def __init__(self, context: Context, forwarder: Forwarder) -> None:
        super().__init__(context, forwarder)
        self._listener: Listener | None = None
        self._lines: dict[Line, None] = {}
        self._tasks = Tasks()

    async def start(self, address: Address) -> Address:
        self._listener = await self.context.network.listen(lambda: _Call(self._answer), address)
        return self._listener.address

    async def stop(self) -> None:
        listener, self._listener = self._listener, None
        if listener:
            listener.close()
        for line in self._lines:
            line.transport.abort()
        await self._tasks.stop()

    def _answer(self, line: Line) -> None:
        if self._listener:
            self._lines[line] = None
            self._tasks.spawn(self._serve(line))
        else:
            line.transport.abort()

    async def _serve(self, line: Line) -> None:
        try:
            await self._read(line)
        except WireError as error:
            log.warning("hung up on %s: %s", line.transport.get_extra_info("peername"), error)
        except TimeoutError:
            pass  # some terminals open connections that they never use
        finally:
            del self._lines[line]
            (line.transport.abort if line.transport.get_write_buffer_size() else line.transport.close)()

    async def _read(self, line: Line) -> None:
        loop, splitter = asyncio.get_running_loop(), FrameSplitter()
        async with asyncio.timeout(SLOW_LIMIT) as patience:
            while data := await line.reader.read(_READ_SIZE):
                was_mid_frame, frames = splitter.is_mid_frame, splitter.feed(data)
                if frames or (splitter.is_mid_frame and not was_mid_frame):
                    patience.reschedule(loop.time() + (SLOW_LIMIT if splitter.is_mid_frame else IDLE_LIMIT))
                for frame in frames:
                    message = messages.decode_message(frame)
                    checked_serial(message.serial)
                    if not await self._take(message):
                        return  # later frames must not overtake this one; the terminal dials again
                    line.write(messages.encode_acknowledgement(message))
                if line.transport.get_write_buffer_size() > _UNREAD_LIMIT:
                    raise WireError("it does not read its replies")

    async def _take(self, message: messages.Message) -> bool:
        if message.event == messages.KEEP_ALIVE:
            return await self.take_keepalive(message.serial)
        return await self.forwarder.deliver([_time_log(message)])

    async def take_keepalive(self, serial: str) -> bool:
        self.forwarder.note_alive(serial)
        return True
