"""A ZKTeco terminal on port 4370."""

from collections.abc import Hashable
from typing import ClassVar

from ...network.interface import Address, Listener, Network
from ...timebase.clock import Timer
from ...wire.errors import WireError
from ...wire.zkteco.describe import describe, request_name
from ...wire.zkteco.firmware import ZktecoFirmware
from ...wire.zkteco.layouts import TCP_MAGIC
from ...wire.zkteco.packets import Code, decode_packet, encode_packet, frame, parse_comm_key
from ..log import Record
from ..simulator import Simulator
from ..terminal import Terminal
from . import tables
from .channels import Client, TcpChannel, UdpChannel
from .session import PUNCH_EVENT, Session

_OPTIONS = {
    "~OEMVendor": "ZKTeco Inc.",
    "~ProductTime": "2021-03-04 10:00:00",
    "~DeviceName": "K40/ID",
    "~Platform": "ZMM220_TFT",
    "MAC": "00:17:61:00:00:01",
    "IPAddress": "127.0.0.1",
    "NetMask": "255.0.0.0",
    "GATEIPAddress": "0.0.0.0",
    "~ZKFPVersion": "10",
    "~PIN2Width": "9",
    "~OS": "1",
    "~SSR": "1",
    "WorkCode": "0",
    "~ExtendFmt": "0",
    "~UserExtFmt": "1",
    "CompatOldFirmware": "1",
    "DeviceID": "1",
    "AlarmAttLog": "99",
    "AlarmReRec": "0",
}
_OPTION_LIMIT = 256
_PORT_TRIES = 20


class ZktecoSimulator(Simulator[ZktecoFirmware]):
    __slots__ = ("_disabled_by", "_enable_timer", "_listeners", "_options", "_sessions", "clients", "log_table")

    firmware_type = ZktecoFirmware
    usual_port: ClassVar[int] = 4370
    usual_password: ClassVar[str] = "0"
    describe = staticmethod(describe)
    request_name = staticmethod(request_name)

    def __init__(self, terminal: Terminal, firmware: ZktecoFirmware, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        terminal.log.evict = firmware.evict
        self.log_table = tables.LogTable(terminal, firmware)
        self.clients: dict[Hashable, Client] = {}
        self._listeners: list[Listener] = []
        self._options = _OPTIONS  # shared until one is written
        self._sessions = 0
        self._enable_timer: Timer | None = None
        self._disabled_by: Session | None = None

    @classmethod
    def wire_user(cls, firmware: ZktecoFirmware, user: str) -> str:
        if not tables.has_numeric_ids(firmware):
            if len(user.encode()) > 24:
                raise ValueError(f"user id {user!r} is longer than the 24 bytes that a ZKTeco holds")
            return user
        if not (user.isascii() and user.isdigit() and int(user) < 2**32):
            raise ValueError(f"user id {user!r} is not a number, which {firmware.record_size}-byte records need")
        return str(int(user))

    @classmethod
    def check_password(cls, password: str) -> None:
        parse_comm_key(password)

    async def listen(self, address: Address) -> Address:
        # A port that is free for TCP may be taken for UDP.
        for _ in range(_PORT_TRIES if address.port == 0 else 0):
            try:
                return await self._bind(address)
            except OSError:
                await self.close()
        return await self._bind(address)

    async def _bind(self, address: Address) -> Address:
        if self.firmware.transports != "udp":
            self._listeners.append(await self.network.listen(lambda: TcpChannel(self), address))
            address = self._listeners[-1].address
        if self.firmware.transports != "tcp":
            self._listeners.append(await self.network.listen_udp(UdpChannel(self), address))
        return self._listeners[-1].address

    def site_extras(self) -> dict[str, object]:
        return {"udp": True} if self.firmware.transports == "udp" else {}

    async def close(self) -> None:
        self._hang_up()
        while self._listeners:
            self._listeners.pop().close()

    def _hang_up(self) -> None:
        for key, client in list(self.clients.items()):
            self.drop(key)
            client.hang_up()

    def drop(self, key: Hashable) -> None:
        if client := self.clients.pop(key, None):
            client.stop()
            if client.session is self._disabled_by and self.firmware.disable_ends == "on_disconnect":
                self.terminal.set_enabled(True, "terminal")

    def new_session_id(self) -> int:
        self._sessions += 1
        return (int(self.terminal.time.monotonic()) + self._sessions) % 0xFFFF + 1

    def option(self, name: str) -> str | None:
        return self.terminal.serial if name == "~SerialNumber" else self._options.get(name)

    def set_option(self, name: str, value: str) -> bool:
        if name not in self._options and len(self._options) >= _OPTION_LIMIT:
            return False
        self._options = {**self._options, name: value}
        self.terminal.witness.changed("options", "connector")
        return True

    def set_enabled(self, enabled: bool, seconds: int, session: Session) -> None:
        if self._enable_timer:
            self._enable_timer.cancel()
        self.terminal.set_enabled(enabled, "connector")
        self._disabled_by = None if enabled else session
        if seconds and not enabled:
            self._enable_timer = self.terminal.time.call_later(
                seconds, lambda: self.terminal.set_enabled(True, "terminal")
            )

    def power_on(self, *, clock_lost: bool) -> None:
        self._hang_up()
        super().power_on(clock_lost=clock_lost)

    def write(self, record: Record) -> None:
        if record.event not in ("punch", "garbled"):
            return
        if self.firmware.state == "always_255":
            record.direction = "none"
        record.code = self.terminal.enrol(record.user).number  # the record keeps the slot if the user is deleted
        self.terminal.store(record)
        for key, client in list(self.clients.items()):
            if client.session.events & PUNCH_EVENT and record.event == "punch":
                event = encode_packet(Code.EVENT, PUNCH_EVENT, 0, tables.live_event(record, self.firmware))
                client.send([frame(event) if isinstance(key, TcpChannel) else event], spaced=True)

    def refusal(self, request: bytes, *, busy: bool) -> bytes | None:
        is_tcp = request.startswith(TCP_MAGIC)
        try:
            asked = decode_packet(request[8:] if is_tcp else request, verify=False)
        except WireError:
            return None
        answer = encode_packet(Code.RETRY if busy else Code.ERROR, asked.session, asked.reply)
        return frame(answer) if is_tcp else answer
