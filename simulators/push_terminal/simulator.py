"""An XML push terminal. Its flash is the retry queue: the oldest record is sent until it is acknowledged."""

from contextlib import suppress
from typing import ClassVar

from ...network.interface import Address, Network
from ...timebase.moments import Wall
from ...wire.push_terminal import frames, messages
from ...wire.push_terminal.firmware import PushTerminalFirmware
from ..dialling import DiallingSimulator, within
from ..log import Record
from ..simulator import AdminAction
from ..terminal import Terminal
from .connection import SPLIT_TIME, Connection
from .outbox import Letter, Outbox

_PIPELINE = 8
_KEEPALIVE = Letter(messages.KEEP_ALIVE, 0, {})


class PushTerminalSimulator(DiallingSimulator[PushTerminalFirmware]):
    __slots__ = ("_missed_keepalives", "_outbox")

    firmware_type = PushTerminalFirmware
    usual_port: ClassVar[int] = 5005
    usual_capacity: ClassVar[int] = 500_000
    describe = staticmethod(frames.describe)
    request_name = staticmethod(frames.request_name)

    def __init__(self, terminal: Terminal, firmware: PushTerminalFirmware, network: Network) -> None:
        super().__init__(terminal, firmware, network)
        self._outbox = Outbox(terminal, firmware, self.backlog)
        self._missed_keepalives = 0

    @classmethod
    def wire_user(cls, firmware: PushTerminalFirmware, user: str) -> str:
        if not (user.isascii() and user.isdigit() and 1 <= int(user) <= messages.USER_LIMIT):
            raise ValueError(f"user id {user!r} is not a number from 1 to {messages.USER_LIMIT:,}, as this kind needs")
        return str(int(user))

    def write(self, record: Record) -> None:
        if record.event in ("punch", "garbled"):
            if self.firmware.attend_stat != "as_pressed":
                record.direction = "out" if self.firmware.attend_stat == "duty_off" else "none"
            self._outbox.add_punch(record)
        elif record.event == "alarm":
            self._outbox.add_other(messages.ALARM, {"UserID": record.user or 0, "DoorID": 1, "Type": "Tamper"})
        self.news.ring()

    def _log_admin(self, action: str, user: str = "0") -> None:
        self._outbox.add_other(messages.ADMIN_LOG, {"AdminID": 1, "UserID": user, "Action": action, "Stat": 0})
        self.news.ring()

    def administer(self, action: AdminAction, user: str) -> None:
        super().administer(action, user)
        self._log_admin("EnrollUserFP" if action == "enrol" else "DeleteUser", user)

    def set_clock(self, wall: Wall) -> None:
        super().set_clock(wall)
        self._log_admin("SetTime")

    def power_on(self, *, clock_lost: bool) -> None:
        super().power_on(clock_lost=clock_lost)
        self._log_admin("Unknown")

    def wipe(self) -> None:
        super().wipe()
        self._outbox.restart_ids()

    def push_id(self, record: Record) -> str:
        return str(record.code)

    def queued(self) -> int:
        return len(self._outbox)

    def missed_keepalives(self) -> int:
        return self._missed_keepalives

    def drain_time(self) -> float:
        firmware = self.firmware
        records = self.backlog.length_of_run() + self.queued() - len(self.backlog)
        each = firmware.record_gap + SPLIT_TIME * (firmware.delivery == "split")
        return firmware.resend + records * each * (1 + firmware.repeats)

    async def converse(self, server: Address) -> None:
        firmware = self.firmware
        connection = Connection(self.terminal, firmware, self.network, server)
        knocking = self.tasks.spawn(self._knock(server)) if firmware.empty_connections else None
        quiet_until = 0.0
        try:
            while True:
                now = self.terminal.time.monotonic()
                if letters := self._outbox.oldest(_PIPELINE if firmware.delivery == "pipelined" else 1):
                    quiet_until = now + firmware.keepalive
                    await self._deliver(connection, letters)
                elif firmware.keepalive and now >= quiet_until - 1e-3:
                    quiet_until = now + firmware.keepalive
                    await self._keep_alive(connection)
                else:
                    await self.news.sleep(quiet_until - now if firmware.keepalive else None)
        finally:
            connection.hang_up()
            if knocking:
                knocking.cancel()

    async def _deliver(self, connection: Connection, letters: list[Letter]) -> None:
        firmware, time = self.firmware, self.terminal.time
        for _ in range(2 if firmware.repeats and letters[0].record else 1):
            resend_at = time.monotonic() + firmware.resend
            if not await self._exchange(connection, letters, firmware.resend):
                await time.sleep(max(0, resend_at - time.monotonic()))
                return
            if firmware.record_gap:
                await time.sleep(firmware.record_gap)

    async def _keep_alive(self, connection: Connection) -> None:
        await self._exchange(connection, [_KEEPALIVE], min(self.firmware.keepalive, self.firmware.resend))

    async def _exchange(self, connection: Connection, letters: list[Letter], patience: float) -> bool:
        was_sent = False
        try:
            async with within(self.terminal.time, patience):
                await connection.send(letters)
                was_sent = True
                for letter in letters:
                    await connection.acknowledgement(letter)
                    self._outbox.acknowledge(letter)
        except OSError:
            self._missed_keepalives += was_sent and letters[0] is _KEEPALIVE
            connection.hang_up()
            return False
        if self.firmware.connection == "per_record":
            connection.hang_up()
        return True

    async def _knock(self, server: Address) -> None:
        connection = Connection(self.terminal, self.firmware, self.network, server)
        while True:
            try:
                with suppress(OSError):
                    await connection.open()
                await self.terminal.time.sleep(self.firmware.empty_connections)
            finally:
                connection.hang_up()
