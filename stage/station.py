"""One terminal on stage: its simulator, its link, and the record of what happens to it."""

from collections.abc import Sequence

from ..network.interface import Address
from ..scenarios.units import PastPunch, Unit
from ..simulators.log import Log, Record
from ..simulators.screen import TerminalClock
from ..simulators.terminal import Actor, Change, Terminal, Witness
from ..timebase.moments import Instant, Wall
from .history import Gone, History, Made, Noted, TerminalEvent, TerminalFacts
from .link import Link
from .wire_log import WireLog
from .worlds import World

_CONTACTS_KEPT = 2000


class Station(Witness):
    __slots__ = ("_history", "_made", "address", "facts", "is_off", "link", "push_address", "simulator", "unit")

    def __init__(self, unit: Unit, world: World, history: History, wire_log: WireLog) -> None:
        kind, spec = unit.simulator_type, unit.spec
        self.unit = unit
        self._history = history
        self._made: dict[Record, Made] = {}
        self.address: Address | None = None
        self.push_address: Address | None = None
        self.is_off = 0  # power cuts in force
        self.link = Link(unit.name, world, wire_log, kind.describe)
        log = Log(spec.capacity or kind.usual_capacity, spec.first_number)
        self.facts = history.terminals[unit.name] = TerminalFacts(unit.kind, kind.polled, pushes=unit.pushes)

        clock = TerminalClock(world, unit.zone, drift=spec.clock.drift)
        clock.ntp_reachable = spec.clock.ntp_reachable
        clock.set_screen(history.zone.wall(world.now()) + round(spec.clock.skew))
        clock.set_ntp(spec.clock.mode == "ntp")
        terminal = Terminal(unit.name, unit.serial, unit.password, world, clock, log, witness=self)
        for user, name in spec.users.items():
            terminal.enrol(unit.wire_user(user), name)
        self.simulator = kind(terminal, unit.firmware, self.link)
        self.facts.capacity, self.facts.clock_is_kept = log.capacity, self.simulator.clock_is_kept
        if spec.capacity and "evict" not in unit.firmware.model_fields_set:
            log.evict = 1
        for punch in unit.history:
            self._add_past(punch)
        for position in (spec.watermark, spec.handover):
            if position is not None:
                self.ask_for_history(position, by_command=False)

    @property
    def terminal(self) -> Terminal:
        return self.simulator.terminal

    def _add_past(self, punch: PastPunch) -> None:
        clock, history = self.terminal.clock, self._history
        believed = clock.zone.instant(punch.stamp)
        record = Record(punch.stamp, int(int(punch.stamp) - float(believed)), punch.user)
        record.event, record.direction, record.method = (
            "garbled" if punch.garbled else "punch",
            punch.direction,
            punch.method,
        )
        if punch.made is None and clock.ntp and clock.ntp_reachable:
            made = believed
        else:
            made = history.zone.instant(punch.stamp if punch.made is None else punch.made)
        if noted := self.write(record, min(made, history.start)):
            noted.in_history = True
            noted.asked_for = punch.owed or not self.facts.polled  # a push terminal offers its backlog unasked

    def write(self, record: Record, at: Instant) -> Made | None:
        """Logs a record on the terminal, and notes it in the history if it is a punch."""
        if record.event != "punch":
            self._history.noise.append(Noted(self.unit.name, record.user, record.stamp, record.event))
            if record.user:
                self.terminal.enrol(record.user)
            self.simulator.write(record)
            return None
        self.terminal.enrol(record.user)
        made = self._made[record] = Made(self.unit.name, record.user, at, record.stamp, offset=record.offset)
        made.into_full_log = len(self.terminal.log.records) >= self.facts.capacity
        self.simulator.write(record)
        made.direction, made.push_id = record.direction, self.simulator.push_id(record)
        self._history.punches.append(made)
        return made

    def ask_for_history(self, since: Wall, *, by_command: bool = True) -> None:
        for made in self._made.values():
            if made.in_history and not made.asked_for and made.screen >= since:
                made.asked_for, made.ordered_at = True, self.terminal.time.now() if by_command else None

    def screen_error(self) -> int:
        return self.terminal.clock.screen() - self._history.zone.wall(self.terminal.time.now())

    def write_up(self) -> None:
        terminal, facts = self.terminal, self.facts
        facts.enabled, facts.screen_error = terminal.enabled, self.screen_error()
        facts.ntp, facts.offset = terminal.clock.ntp, terminal.clock.offset()

    def contacted(self) -> None:
        self.facts.contacts += 1
        if self.facts.contacts <= _CONTACTS_KEPT:
            self.facts.first_contacts.append(self.terminal.time.now())

    def refused_login(self) -> None:
        self.facts.failed_logins += 1

    def transferred(self, records: int) -> None:
        self.facts.transfers += 1
        self.facts.records_sent += records
        self.facts.largest_transfer = max(self.facts.largest_transfer, records)

    def changed(self, what: Change, by: Actor) -> None:
        now, ntp = self.terminal.time.now(), self.terminal.clock.ntp
        self._history.events.append(TerminalEvent(now, self.unit.name, what, by, self.screen_error(), ntp))

    def removed(self, records: Sequence[Record], by: Actor) -> None:
        gone = Gone(self.terminal.time.now(), by, 0 if self.facts.polled else self.simulator.drain_time())
        for record in records:
            # A punch that was acknowledged is the connector's to keep, so its wiping excuses nothing.
            if (made := self._made.pop(record, None)) and not self.simulator.was_acknowledged(record):
                made.gone = gone
