"""What every kind of terminal has, whatever it speaks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..timebase.clock import Clock
from ..timebase.moments import Wall
from ..timebase.zones import RuleZone
from .log import Log, Record
from .screen import TerminalClock

Actor = Literal["connector", "person", "terminal"]
Change = Literal["clock", "zone", "mode", "log", "users", "options", "disabled", "enabled", "restart"]


class Witness:
    """Is told what happens to a terminal. This one takes no notice; the stage's keeps the history."""

    __slots__ = ()

    def contacted(self) -> None:
        """A connector spoke the terminal's protocol to it."""

    def refused_login(self) -> None:
        """A connector gave a wrong password."""

    def transferred(self, records: int) -> None:
        """A read of the log was answered, or records were pushed."""

    def changed(self, what: Change, by: Actor) -> None:
        """Called after the change."""

    def removed(self, records: Sequence[Record], by: Actor) -> None:
        """Records were wiped, or overwritten by the terminal."""


@dataclass(slots=True)
class User:
    id: str
    number: int  # the terminal's own slot
    name: str = ""
    card: int = 0
    pin: str = ""
    privilege: int = 0


@dataclass(slots=True, eq=False)
class Terminal:
    """Change it through its methods, which tell the witness."""

    name: str
    serial: str
    password: str
    time: Clock  # scenario time, for resends and lockouts; `clock` is what the terminal shows
    clock: TerminalClock
    log: Log
    username: str = "admin"
    users: dict[str, User] = field(default_factory=dict)
    enabled: bool = True
    witness: Witness = field(default_factory=Witness)
    _last_slot: int = 0

    def enrol(self, user: str, name: str = "") -> User:
        if user not in self.users:
            self._last_slot += 1
            self.users[user] = User(user, self._last_slot, name)
        return self.users[user]

    def put_user(self, user: User, by: Actor) -> None:
        self.users[user.id] = user
        self._last_slot = max(self._last_slot, user.number)
        self.witness.changed("users", by)

    def delete_user(self, user: str, by: Actor) -> None:
        self.users.pop(user, None)
        self.witness.changed("users", by)

    def new_record(self) -> Record:
        """A record stamped now, not yet in the log."""
        return Record(self.clock.screen(), self.clock.offset())

    def store(self, record: Record) -> None:
        if overwritten := self.log.append(record):
            self.witness.removed(overwritten, "terminal")

    def wipe(self, by: Actor) -> None:
        self.witness.removed(self.log.records, by)
        self.log.clear()
        self.witness.changed("log", by)

    def set_screen(self, wall: Wall, by: Actor) -> None:
        self.clock.set_screen(wall)
        self.witness.changed("clock", by)

    def set_zone(self, zone: RuleZone, by: Actor) -> None:
        """The instant is kept, so the screen jumps."""
        if zone != self.clock.zone:
            self.clock.zone = zone
            self.witness.changed("zone", by)

    def set_ntp(self, on: bool, by: Actor) -> None:
        if on != self.clock.ntp:
            self.clock.set_ntp(on)
            self.witness.changed("mode", by)

    def set_enabled(self, enabled: bool, by: Actor) -> None:
        if enabled != self.enabled:
            self.enabled = enabled
            self.witness.changed("enabled" if enabled else "disabled", by)
