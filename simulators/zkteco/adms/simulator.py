"""An ADMS terminal: it shakes hands, then polls for commands and uploads its log, one request at a time."""

from contextlib import suppress
from typing import ClassVar

from ....network.interface import Address, Network
from ....timebase.moments import Wall
from ....wire.errors import WireError
from ....wire.http_reply import request_line
from ....wire.zkteco.adms.commands import decode_commands
from ....wire.zkteco.adms.firmware import AdmsFirmware
from ....wire.zkteco.adms.text import DEVICE_CMD, GET_REQUEST
from ....wire.zkteco.adms.uploads import Operation
from ...dialling import DiallingSimulator
from ...log import Record
from ...simulator import AdminAction
from ...terminal import Terminal
from .client import Client
from .commands import carry_out
from .exchange import REPLY_TIMEOUT
from .uploader import Uploader

_USER_ID_LIMIT = 24
_EARLY = 1e-3  # a timer may fire this much before its time


class AdmsSimulator(DiallingSimulator[AdmsFirmware]):
    __slots__ = ("_has_shaken_hands", "_poll_at", "client", "uploader")

    firmware_type = AdmsFirmware
    usual_port: ClassVar[int] = 8081
    request_name = staticmethod(request_line)

    def __init__(self, terminal: Terminal, firmware: AdmsFirmware, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        self.client = Client(terminal, firmware, network)
        self.uploader: Uploader = Uploader(terminal, firmware, self.client, self.backlog)
        self._has_shaken_hands = False
        self._poll_at = 0.0

    @property
    def clock_is_kept(self) -> bool:
        return self.firmware.follows_date

    @classmethod
    def wire_user(cls, firmware: AdmsFirmware, user: str) -> str:
        if not 0 < len(user.encode()) <= _USER_ID_LIMIT:
            raise ValueError(f"user id {user!r} does not fit the {_USER_ID_LIMIT} bytes that a ZKTeco holds")
        return user

    @staticmethod
    def describe(data: bytes) -> str:
        return data.decode(errors="replace")

    def write(self, record: Record) -> None:
        super().write(record)
        if record.event == "alarm":
            self.uploader.log_operation(Operation.ALARM)
        self.news.ring()

    def administer(self, action: AdminAction, user: str) -> None:
        super().administer(action, user)
        self.uploader.log_operation(Operation.ENROL_FINGER if action == "enrol" else Operation.DELETE_USER, user)
        self.news.ring()

    def set_clock(self, wall: Wall) -> None:
        super().set_clock(wall)
        self.uploader.log_operation(Operation.SET_CLOCK)
        self.news.ring()

    def power_on(self, *, clock_lost: bool) -> None:
        super().power_on(clock_lost=clock_lost)
        self.uploader.log_operation(Operation.POWER_ON)

    def wipe(self) -> None:
        super().wipe()
        self.uploader.asked_for.clear()

    def push_to(self, address: Address) -> None:
        if self.firmware.replays and address != self.server:
            self.backlog.resume_at(0)
        super().push_to(address)

    def queued(self) -> int:
        return len(self.uploader)

    def drain_time(self) -> float:
        return REPLY_TIMEOUT + self.client.options.error_delay + self.uploader.longest_wait()

    def forget_handshake(self) -> None:
        self._has_shaken_hands = False

    async def converse(self, server: Address) -> None:
        time = self.terminal.time
        self.client.server = server
        self.forget_handshake()
        while True:
            if (
                self._has_shaken_hands
                and (pause := min(self._poll_at, self.uploader.due()) - time.monotonic()) > _EARLY
            ):
                await self.news.sleep(pause)
            elif not await self._call():
                self.forget_handshake()
                await time.sleep(self.client.options.error_delay)

    async def _call(self) -> bool:
        """Makes the request that is due. False if the server cannot be reached, or refuses the handshake."""
        try:
            if not self._has_shaken_hands:
                await self.client.shake_hands()
                self.uploader.resume()
                self._has_shaken_hands = True
            elif self.uploader.due() <= self.terminal.time.monotonic() + _EARLY:
                await self.uploader.upload()
            else:
                with suppress(WireError):
                    await self._poll()
        except (OSError, WireError):
            return False
        return True

    async def _poll(self) -> None:
        self._poll_at = self.terminal.time.monotonic() + self.client.options.poll_delay
        commands = decode_commands(await self.client.request(GET_REQUEST, {}))
        if results := "".join(carry_out(self, command) for command in commands):
            await self.client.request(DEVICE_CMD, {}, results)
