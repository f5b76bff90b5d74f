"""A ZKTeco's clients on TCP and UDP, and the pacing of what is written to them."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from ...wire.errors import WireError
from ...wire.zkteco.packets import Deframer, frame
from .session import Session

if TYPE_CHECKING:
    from .simulator import ZktecoSimulator

BACKLOG_LIMIT = 64 << 20  # bytes owed to a client that asks faster than it is answered
UDP_CLIENT_LIMIT = 64
_SMALL_PACKET = 2048
_SMALL_PACKET_SHARE = 0.25  # of the pause: clients need only a few milliseconds between packets of a kilobyte


class Client:
    """Several public clients parse one packet for each socket read, so packets go out one to a write, spaced."""

    __slots__ = ("_backlog", "_pacing", "_queue", "_timer", "_write", "hang_up", "session")

    def __init__(self, session: Session, pacing: float, write: Callable[[bytes], None], hang_up: Callable[[], object]):
        self.session = session
        self.hang_up = hang_up
        self._pacing = pacing
        self._write = write
        self._queue: deque[bytes] | None = None
        self._backlog = 0
        self._timer: asyncio.TimerHandle | None = None

    def send(self, packets: list[bytes], *, spaced: bool = False) -> None:
        if not self._pacing or (len(packets) == 1 and self._timer is None and not spaced):
            for packet in packets:
                self._write(packet)
            return
        self._queue = self._queue or deque()
        self._queue.extend(packets)
        self._backlog += sum(map(len, packets))
        if self._backlog > BACKLOG_LIMIT:
            self.hang_up()
        elif self._timer is None and spaced:
            self._timer = asyncio.get_running_loop().call_later(self._pacing, self._send_next)
        elif self._timer is None:
            self._send_next()

    def _send_next(self) -> None:
        self._timer = None
        if self._queue:
            packet = self._queue.popleft()
            self._backlog -= len(packet)
            if self._queue:
                is_one_of_many = len(self._queue) > 2 and 64 < len(packet) < _SMALL_PACKET
                pause = self._pacing * (_SMALL_PACKET_SHARE if is_one_of_many else 1)
                self._timer = asyncio.get_running_loop().call_later(pause, self._send_next)
            self._write(packet)

    def stop(self) -> None:
        self._queue = None
        if self._timer:
            self._timer.cancel()


class TcpChannel(asyncio.Protocol):
    __slots__ = ("_client", "_deframer", "_device", "_transport")

    def __init__(self, device: "ZktecoSimulator") -> None:
        self._device = device
        self._deframer = Deframer()
        self._client: Client | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def _admit(self) -> Client | None:
        """The one TCP slot is taken by the first packet, so a client's empty probe never holds it."""
        device = self._device
        if device.firmware.second_client != "served" and any(
            isinstance(key, TcpChannel) and not client.session.ended for key, client in device.clients.items()
        ):
            if device.firmware.second_client == "refused":
                self._transport.abort()
            return None
        client = Client(
            Session(device, udp=False), device.firmware.pacing, self._transport.write, self._transport.abort
        )
        self._client = device.clients[self] = client
        return client

    def data_received(self, data: bytes) -> None:
        client = self._client or self._admit()
        if client is None:
            return
        try:
            requests = self._deframer.feed(data)
        except WireError:
            self._transport.abort()
            return
        for request in requests:
            if self._transport.is_closing():
                return
            frames = list(map(frame, client.session.answer(request)))
            client.send(frames if self._device.firmware.pacing or not frames else [b"".join(frames)])

    def pause_writing(self) -> None:
        self._transport.pause_reading()

    def resume_writing(self) -> None:
        self._transport.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._device.drop(self)


class UdpChannel(asyncio.DatagramProtocol):
    __slots__ = ("_device", "_transport")

    def __init__(self, device: "ZktecoSimulator") -> None:
        self._device = device

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.DatagramTransport, transport)

    def datagram_received(self, data: bytes, addr: Any) -> None:
        device = self._device
        client = device.clients.get(addr)
        if client is None:
            peers = [key for key in device.clients if not isinstance(key, TcpChannel)]
            if len(peers) >= UDP_CLIENT_LIMIT:
                device.drop(peers[0])
            client = device.clients[addr] = Client(
                Session(device, udp=True),
                device.firmware.pacing,
                lambda packet: self._transport.sendto(packet, addr),
                lambda: device.drop(addr),
            )
        client.send(client.session.answer(data))
        if client.session.ended:
            device.drop(addr)
