"""What happened in one run. The ledger judges from this alone."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..simulators.terminal import Actor, Change
from ..timebase.moments import Instant, Wall
from ..timebase.zones import Zone
from ..wire.punches import Direction, Kind


class Gone(NamedTuple):
    """A punch left the terminal's log."""

    at: Instant
    by: Actor
    queue_time: float = 0  # what a push terminal needed to work through its queue then


@dataclass(slots=True, eq=False)
class Made:
    terminal: str
    user: str
    made: Instant
    screen: Wall
    direction: Direction = "none"  # as the terminal reports it
    offset: int = 0  # the offset that the terminal believed
    push_id: str | None = None
    into_full_log: bool = False
    in_history: bool = False
    asked_for: bool = False  # history that the connector must bring
    ordered_at: Instant | None = None  # when, if it was a command that asked for it
    gone: Gone | None = None


class Row(NamedTuple):
    """A punch as the target stored it."""

    terminal: str
    user: str
    time: Wall
    direction: Direction | None = None  # None if the target does not deliver directions
    received: Instant | None = None
    parked: bool = False


@dataclass(slots=True)
class Span:
    """A time in which `of` (a terminal, `platform` or `connector`) could not do its part."""

    of: str
    start: Instant
    end: Instant | None  # None while it lasts
    why: str


class TerminalEvent(NamedTuple):
    at: Instant
    terminal: str
    what: Change
    by: Actor
    screen_error: int  # afterwards
    ntp: bool = False


class Noted(NamedTuple):
    """A record in a terminal's log that is no punch."""

    terminal: str
    user: str
    screen: Wall
    event: str


class Observation(NamedTuple):
    """How an expectation came out."""

    at: Instant
    check: str
    ok: bool
    detail: str


class Sample(NamedTuple):
    at: Instant
    series: Literal["screen", "watermark", "pc"]
    terminal: str | None
    error: float  # against the office's true time


class Frame(NamedTuple):
    at: Instant
    link: str  # a terminal, or `platform`
    inbound: bool  # towards that terminal or the platform
    text: str


class Day(NamedTuple):
    user: str
    date: str
    first: Wall
    last: Wall


@dataclass(slots=True)
class TerminalFacts:
    kind: Kind
    polled: bool = True
    clock_is_kept: bool = False
    capacity: int = 100_000
    contacts: int = 0
    first_contacts: list[Instant] = field(default_factory=list)  # only the earliest are kept
    transfers: int = 0
    records_sent: int = 0
    largest_transfer: int = 0
    failed_logins: int = 0
    turned_away: int = 0  # people who could not punch because it was disabled
    enabled: bool = True  # at the end, like the next three
    screen_error: int = 0
    ntp: bool = False
    offset: int = 0
    pushes: bool = False


@dataclass
class History:
    zone: Zone
    start: Instant
    end: Instant
    poll: float = 60
    pc_zone: Zone | None = None  # None if it is the office's
    still_polls: list[Instant] = field(default_factory=list)  # polls during which scenario time stood still
    terminals: dict[str, TerminalFacts] = field(default_factory=dict)
    punches: list[Made] = field(default_factory=list)
    noise: list[Noted] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    events: list[TerminalEvent] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    unmapped: set[str] = field(default_factory=set)  # users, and terminals, whose punches may stay parked
    unclaimed: set[str] = field(default_factory=set)
    days: list[Day] = field(default_factory=list)
    heartbeats: int = 0
    last_heartbeat: Instant | None = None
    alerts: list[tuple[Instant, str, str]] = field(default_factory=list)  # when, code, text
    samples: list[Sample] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)  # why no verdict can be given
    forged_dates: list[tuple[str, Instant]] = field(default_factory=list)  # Date headers that a fault changed
    unfired: list[str] = field(default_factory=list)  # faults that were armed and never happened
    notes: list[str] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)  # the target's last output, by name
    secrets: set[str] = field(default_factory=set)  # to be masked in reports
