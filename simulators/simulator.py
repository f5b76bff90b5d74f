"""What the stage asks of each kind of simulator."""

import asyncio
from abc import ABC, abstractmethod
from typing import ClassVar, Generic, Literal, TypeVar

from ..network.interface import Address, Network
from ..timebase.moments import Wall
from ..timebase.zones import RuleZone
from ..wire.settings import Firmware
from .log import Record
from .screen import FACTORY_TIME
from .terminal import Terminal

F = TypeVar("F", bound=Firmware)
AdminAction = Literal["enrol", "delete"]
_RESTART_DELAY = 0.05  # of wire time, for the answer to be written first


class Simulator(ABC, Generic[F]):
    """A terminal on the wire. The defaults suit a polled terminal whose log holds punches alone."""

    __slots__ = ("firmware", "network", "terminal")

    firmware_type: ClassVar[type[Firmware]]
    usual_port: ClassVar[int]  # where it listens, or where the server that it dials usually does
    usual_capacity: ClassVar[int] = 100_000
    usual_password: ClassVar[str] = ""
    polled: ClassVar[bool] = True  # False if it only dials out
    can_push: ClassVar[bool] = False

    def __init__(self, terminal: Terminal, firmware: F, network: Network) -> None:
        self.terminal = terminal
        self.firmware = firmware
        self.network = network

    @classmethod
    def wire_user(cls, firmware: F, user: str) -> str:
        """A user's id as it travels. Raises ValueError, with the reason, if this firmware cannot hold it."""
        return user

    @classmethod
    def check_password(cls, password: str) -> None:
        """Raises ValueError if this kind cannot have that password."""

    @classmethod
    def nearest_zone(cls, zone: RuleZone) -> RuleZone:
        """The closest zone that this kind can be set to."""
        return zone

    @staticmethod
    @abstractmethod
    def describe(data: bytes) -> str:
        """One write, in either direction, as text for a wire log. It must not raise."""

    @staticmethod
    @abstractmethod
    def request_name(data: bytes) -> str | None:
        """The name of the request that `data` starts, if it starts one. Faults pick requests by it."""

    async def listen(self, address: Address) -> Address:
        """Starts a polled terminal's server, and returns where it is."""
        raise NotImplementedError

    def push_to(self, address: Address) -> None:
        """Starts dialling a server."""
        raise NotImplementedError

    @abstractmethod
    async def close(self) -> None: ...

    @property
    def clock_is_kept(self) -> bool:
        """Whether a connector that sets clocks must keep this one right."""
        return False

    def site_extras(self) -> dict[str, object]:
        """What a connector needs to know beyond the address and password."""
        return {}

    def write(self, record: Record) -> None:
        """Logs what happened at the terminal, now or (before it starts) in its history.

        A kind may add records around it, change it to what its firmware can say, or leave noise out.
        """
        if record.event in ("punch", "garbled"):
            self.terminal.store(record)

    def administer(self, action: AdminAction, user: str) -> None:
        if action == "enrol":
            self.terminal.put_user(self.terminal.enrol(user), "person")
        else:
            self.terminal.delete_user(user, "person")

    def set_clock(self, wall: Wall) -> None:
        """A person sets the clock at the keypad, which turns NTP off."""
        self.terminal.set_ntp(False, "person")
        self.terminal.set_screen(wall, "person")

    def wipe(self) -> None:
        self.terminal.wipe("person")

    def restart_soon(self) -> None:
        """A client has asked for it."""
        self.terminal.witness.changed("restart", "connector")
        asyncio.get_running_loop().call_later(_RESTART_DELAY, lambda: self.power_on(clock_lost=False))

    def power_on(self, *, clock_lost: bool) -> None:
        """The power is back. The stage has kept the link down meanwhile."""
        self.terminal.set_enabled(True, "terminal")
        if clock_lost:
            self.terminal.set_screen(FACTORY_TIME, "terminal")

    def push_id(self, record: Record) -> str | None:
        """The id that tells two pushed records of one user and second apart, if this kind sends one."""
        return None

    def queued(self) -> int:
        """Records that wait to be pushed."""
        return 0

    def missed_keepalives(self) -> int:
        """Keepalives that were sent and not answered in time."""
        return 0

    def was_acknowledged(self, record: Record) -> bool:
        """A server has told a terminal that only dials out that it has this record."""
        return False

    def drain_time(self) -> float:
        """The longest that the queue can take to reach a server that answers at once, counting one resend."""
        return 0

    def refusal(self, request: bytes, *, busy: bool) -> bytes | None:
        """The device's own answer to `request` when it is busy, or else failing. None if it has no such answer."""
        return None
