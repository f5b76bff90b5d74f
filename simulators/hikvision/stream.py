"""`/ISAPI/Event/notification/alertStream`: stored events first, and new ones behind them."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...timebase.clock import Alarm
from ...wire.hikvision.notifications import STREAM_HEAD, stream_part
from ...wire.hikvision.status import TOO_MANY_STREAMS, Refusal
from ..http_terminal import Stream
from ..log import Log, Record
from ..streams import Subscriber
from .alerts import event_alert, stream_heartbeat
from .calls import Call

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

_HEARTBEAT = 25
_UNSENT_LIMIT = 64 << 10  # a replay waits for a slow client once this much is unsent
_CLIENT_PAUSE = 0.05


class Place(NamedTuple):
    """A place in the log. Serials start again after a wipe."""

    wipes: int = 0
    serial: int = 0


def _record_at(log: Log, place: Place) -> Record | None:
    """The first record at or after a place."""
    index = max(0, place.serial - log.first_number) if place.wipes == log.wipes else 0
    return log.records[index] if index < len(log.records) else None


class Streams:
    __slots__ = ("_alarms", "_lingering", "_streamed")

    def __init__(self) -> None:
        self._alarms: list[Alarm] = []
        self._lingering: list[float] = []  # when each dropped stream gives up its slot
        self._streamed = Place()

    def notify(self) -> None:
        for alarm in self._alarms:
            alarm.ring()

    def free_slots(self) -> None:
        self._lingering.clear()
        self._alarms = []

    def slots_taken(self, now: float) -> int:
        self._lingering = [until for until in self._lingering if until > now]
        return len(self._alarms) + len(self._lingering)

    async def serve(self, device: "Hikvision", replay: str, transport: asyncio.Transport) -> None:
        time = device.terminal.time
        alarm = Alarm(time)
        subscriber = Subscriber(transport, time, _HEARTBEAT, lambda: stream_part(stream_heartbeat(device)))
        self._alarms.append(alarm)
        try:
            subscriber.send(STREAM_HEAD)
            await self._follow(device, replay, subscriber, alarm)
        finally:
            subscriber.stop()
            if alarm in self._alarms:
                self._alarms.remove(alarm)
                self._lingering.append(time.monotonic() + device.firmware.slot_linger)

    async def _follow(self, device: "Hikvision", replay: str, subscriber: Subscriber, alarm: Alarm) -> None:
        terminal, log, rate = device.terminal, device.terminal.log, device.firmware.replay_rate
        first_new = Place(log.wipes, log.next_number)
        place = {"all": Place(), "resume": self._streamed, "none": first_new}[replay]
        previous = 0
        while not subscriber.transport.is_closing():
            record = _record_at(log, place)
            if record is None:
                await alarm.sleep(None)
            elif subscriber.transport.get_write_buffer_size() > _UNSENT_LIMIT:
                await asyncio.sleep(_CLIENT_PAUSE)
            else:
                place = Place(log.wipes, record.number + 1)
                is_current = place > first_new
                subscriber.send(stream_part(event_alert(device, record, previous, is_current=is_current)))
                terminal.witness.transferred(1)
                previous, self._streamed = record.number, max(self._streamed, place)
                await (asyncio.sleep(0) if is_current or rate == "instant" else terminal.time.sleep(1 / rate))


def subscribe(device: "Hikvision", call: Call) -> Stream:
    if device.streams.slots_taken(device.terminal.time.monotonic()) >= device.firmware.stream_slots:
        raise Refusal(TOO_MANY_STREAMS)
    replay = "none" if call.url.query.get("deployID") == "1" else device.firmware.replay
    return partial(device.streams.serve, device, replay)
