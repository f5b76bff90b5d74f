"""The connector's ZKTeco client, watched."""

import asyncio
from typing import ClassVar

from ...connector.clients.zkteco import ZktecoClient
from ...connector.readers.reader import TerminalError
from ...wire.errors import WireError
from ...wire.zkteco.describe import describe
from ...wire.zkteco.layouts import BURST
from ...wire.zkteco.packets import Code, Packet, decode_packet, encode_packet, frame, parse_comm_key
from .findings import Findings, plain


class ZktecoSession(ZktecoClient):
    """It only reads. A subscription to events ends with the session."""

    allowed: ClassVar[frozenset[int]] = ZktecoClient.allowed | {Code.EVENT}

    def __init__(self, findings: Findings, *, udp: bool) -> None:
        plan = findings.plan
        super().__init__(plan.network, plan.address, udp=udp, timeout=plan.timeout)
        self._findings = findings
        self.greeting: int | None = None  # the code that answered the connection
        self.serves_without_key = False
        self.has_seen_burst = False

    @property
    def is_broken(self) -> bool:
        return self._inbox.failure is not None or self._inbox.transport is None

    @property
    def was_turned_away(self) -> bool:
        return self._inbox.transport is None or bool(self._inbox.transport.is_closing())

    async def log_in(self) -> None:
        await self.connect(parse_comm_key(self._findings.plan.password))

    async def greet(self) -> None:
        """Connects without giving the comm key."""
        async with asyncio.timeout(self._timeout):
            await (self._network.dial_udp if self._udp else self._network.dial)(self._inbox, self._address)
        self._session = (await self.ask(Code.CONNECT)).session

    async def ask(self, code: Code, data: bytes = b"") -> Packet:
        if code == Code.AUTH:
            self.serves_without_key = (await super().ask(Code.COUNTS)).code == Code.OK
        answer = await super().ask(code, data)
        if code == Code.CONNECT:
            self.greeting = answer.code
        return answer

    async def read_unbuffered(self, command: Code) -> bytes:
        answer = await self.ask(command)
        return await self._burst(answer) if answer.code == Code.ANNOUNCE else answer.data

    async def answers_wrong_checksum(self) -> bool:
        """A good request follows the bad one, so that silence need not be waited for."""
        self._reply = bad_reply = (self._reply + 1) % 0xFFFF
        packet = bytearray(encode_packet(Code.GET_TIME, self._session, bad_reply))
        packet[2] ^= 0x55
        self._findings.frame(f"{describe(bytes(packet))} with a wrong checksum", inbound=True)
        self._write(bytes(packet))
        self._send(Code.GET_TIME, b"")
        try:
            answer = await self._next()
        except TerminalError:
            return False
        return answer.reply == bad_reply and answer.code == Code.OK

    def _write(self, packet: bytes) -> None:
        if self._udp:
            self._inbox.transport.sendto(packet)
        else:
            self._inbox.transport.write(frame(packet))

    def _send(self, code: Code, data: bytes) -> None:
        super()._send(code, data)
        self._findings.frame(describe(encode_packet(code, self._session, self._reply, data)), inbound=True)

    async def _next(self) -> Packet:
        findings = self._findings
        while True:
            try:
                raw = await self._inbox.next(self._timeout)
                packet = decode_packet(raw, verify=False)
            except WireError as error:
                if self.greeting is None:
                    raise TerminalError(f"{plain(error)}: is this a zkteco?") from None
                findings.decide("framing", False, plain(error))
                raise TerminalError("the terminal's packets cannot be told apart") from None
            findings.frame(describe(raw), inbound=False)
            try:
                decode_packet(raw)
            except WireError as error:
                findings.decide("checksums", False, plain(error))
            if packet.code != Code.EVENT:
                return packet
            findings.measure("event_size", len(packet.data))
            self._write(encode_packet(Code.OK, self._session, 0))

    async def _receive(self) -> Packet:
        while (packet := await self._next()).reply != self._reply:
            pass
        if packet.code == Code.ANNOUNCE:
            self.has_seen_burst = True
            if not self._udp and len(packet.data) >= BURST.sizeof():
                self._findings.measure("packet_size", BURST.parse(packet.data).packet_size)
        self._last = packet
        return packet

    async def _burst(self, packet: Packet) -> bytes:
        data = await super()._burst(packet)
        if self._last.code == Code.OK:
            self._findings.measure("closing_id", "session" if self._last.session == self._session else "junk")
        return data


class WritingSession(ZktecoSession):
    allowed: ClassVar[frozenset[int]] = ZktecoSession.allowed | {Code.SET_TIME}
