"""The server that XML push terminals dial."""

import asyncio
from functools import partial
from typing import Any

from ...network.interface import Address, Listener
from ...timebase.moments import HOUR
from ...wire import platform_api as api
from ...wire.errors import WireError
from ...wire.push_terminal import messages
from ...wire.push_terminal.frames import FrameSplitter
from ..context import Context, log
from .base import SLOW_LIMIT, PushListener
from .forwarder import Forwarder, checked_serial

IDLE_LIMIT = HOUR  # of wire time, between messages
_IN_FLIGHT_LIMIT = 8  # records of one connection that wait for the platform before its reading is paused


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


class Call(asyncio.Protocol):
    """One terminal's connection. It is read on while a record waits, so that a keepalive never does."""

    def __init__(self, listener: "PushTerminalListener") -> None:
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._splitter = FrameSplitter()
        self._in_flight = 0
        self._has_finished_sending = False
        self._deadline = self._loop.time() + SLOW_LIMIT

    def connection_made(self, transport: Any) -> None:
        self.transport: asyncio.Transport = transport
        self._watch = self._loop.call_later(SLOW_LIMIT, self._check_deadline)
        self._listener.admit(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        self._listener.calls.pop(self, None)

    def _check_deadline(self) -> None:
        left = self._deadline - self._loop.time()
        if left > 0.01:
            self._watch = self._loop.call_later(min(left, SLOW_LIMIT), self._check_deadline)
        else:
            self.transport.abort()

    def eof_received(self) -> bool:
        self._has_finished_sending = True
        return self._in_flight > 0  # it may still be waiting for its replies

    def pause_writing(self) -> None:
        self._hang_up("it does not read its replies")

    def _hang_up(self, reason: object) -> None:
        log.warning("hung up on %s: %s", self.transport.get_extra_info("peername"), reason)
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        splitter = self._splitter
        try:
            was_mid_frame, frames = splitter.is_mid_frame, splitter.feed(data)
            for frame in frames:
                self._listener.take(self, messages.decode_message(frame))
        except WireError as error:
            self._hang_up(error)
            return
        if frames or (splitter.is_mid_frame and not was_mid_frame):
            self._deadline = self._loop.time() + (SLOW_LIMIT if splitter.is_mid_frame else IDLE_LIMIT)

    def acknowledge(self, message: messages.Message) -> None:
        if not self.transport.is_closing():
            self.transport.write(messages.encode_acknowledgement(message))

    def acknowledge_if(self, accepted: asyncio.Future[bool], message: messages.Message) -> None:
        """A record that is not accepted gets silence, and the terminal sends it again."""
        self._in_flight += 1
        if self._in_flight == _IN_FLIGHT_LIMIT and not self.transport.is_closing():
            self.transport.pause_reading()
        accepted.add_done_callback(partial(self._settled, message))

    def _settled(self, message: messages.Message, accepted: asyncio.Future[bool]) -> None:
        if accepted.result():
            self.acknowledge(message)
        if self._in_flight == _IN_FLIGHT_LIMIT and not self.transport.is_closing():
            self.transport.resume_reading()
        self._in_flight -= 1
        if self._has_finished_sending and not self._in_flight:
            self.transport.close()


class PushTerminalListener(PushListener):
    def __init__(self, context: Context, forwarder: Forwarder) -> None:
        super().__init__(context, forwarder)
        self._listener: Listener | None = None
        self._is_stopped = False
        self.calls: dict[Call, None] = {}

    async def start(self, address: Address) -> Address:
        self._listener = await self.context.network.listen(lambda: Call(self), address)
        return self._listener.address

    async def stop(self) -> None:
        self._is_stopped = True
        if self._listener:
            self._listener.close()
        for call in list(self.calls):
            call.transport.abort()

    def admit(self, call: Call) -> None:
        self.calls[call] = None
        if self._is_stopped:
            call.transport.abort()

    def take(self, call: Call, message: messages.Message) -> None:
        checked_serial(message.serial)
        if message.event == messages.KEEP_ALIVE:
            self.take_keepalive(call, message)
        else:
            call.acknowledge_if(self.forwarder.deliver([_time_log(message)]), message)

    def take_keepalive(self, call: Call, message: messages.Message) -> None:
        call.acknowledge(message)
        self.forwarder.note_alive(message.serial)
