"""Terminals, as a scenario describes them."""

from typing import Any, Literal

from pydantic import Field

from ..network.fields import AddressField
from ..timebase.fields import Duration, Shift, WallField, ZoneField
from ..wire.punches import Direction, Kind, Method
from ..wire.settings import Settings
from .fields import PUNCH_LIMIT, TERMINAL_LIMIT, Count, Name, UserId


class ClockSpec(Settings):
    """A terminal's clock at the start. With no keys, it shows the office's time and believes the office's zone."""

    zone: ZoneField | None = None
    """The zone that the terminal believes: +08:00, CST-8:00:00 or an IANA name."""
    mode: Literal["manual", "ntp"] = "manual"
    """`ntp` ignores `skew`: the clock has the right instant, and shows it in the zone that it believes."""
    ntp_reachable: bool = True
    """Off, a terminal on NTP never syncs, and runs free from `skew`."""
    skew: Shift = 0
    """The screen minus the office's true wall time."""
    drift: Shift = Field(0, ge=-3600, le=3600)
    """What the clock gains in a day."""


class HistoryRow(Settings):
    """A record that is already in the log at the start."""

    user: UserId
    """The user's id on the terminal."""
    time: WallField
    """What the screen showed."""
    made: WallField | None = None
    """The office's true wall time then, if it differs."""
    direction: Direction = "none"
    """The key that the person presses, if any."""
    method: Method = "finger"
    """How the person is recognised."""
    garbled: bool = False
    """The record is dated 30 February, and is no punch."""
    owed: bool = False
    """The connector must deliver it without being asked to."""


class Older(Settings):
    """Evenly spaced punches that end before the start, ahead of `history` in the log."""

    punches: Count
    """How many there are."""
    every: Duration = 300
    """The gap between them."""
    users: Count = 10
    """How many people take turns; their ids count from 101."""
    owed: bool = False
    """The connector must deliver them without being asked to."""


class TerminalSpec(Settings):
    """One terminal, or a fleet of alike ones."""

    kind: Kind | None = None
    """Leave it out to play the scenario once for each of `kinds`."""
    count: int | None = Field(None, ge=1, le=TERMINAL_LIMIT)
    """Makes a fleet, NAME-1 to NAME-count. A step that names the fleet happens on each member."""
    clock: ClockSpec = Field(default_factory=ClockSpec)
    firmware: str | dict[str, Any] | None = None
    """Switches, a bundled profile's name, or a profile file. Among switches, `profile` names one to start from."""
    capacity: int | None = Field(None, ge=1, le=PUNCH_LIMIT)
    """Records held; the oldest are then overwritten one by one."""
    first_number: int = Field(1, ge=0, le=2_000_000_000)
    """The number of the first record in the log."""
    users: dict[UserId, Name] = {}
    """Names by user id. Anyone else who punches is enrolled without a name."""
    older: Older | None = None
    history: list[HistoryRow] = []
    """Records that are in the log at the start, in the log's order."""
    port: int = Field(0, ge=0, le=65535)
    """On real sockets; by default a free one."""
    serial: Name | None = None
    """By default one is made from the terminal's name."""
    password: str | None = None
    """On a ZKTeco, the comm key."""
    push_to: AddressField | None = None
    """The server that the terminal dials, under `serve`."""
    pushes: bool = False
    """A polled terminal also pushes to the connector."""
    claimed: bool = True
    """The platform knows the terminal."""
    watermark: WallField | None = None
    """A reading position that the reference connector finds on its disk."""
    handover: WallField | None = None
    """The watermark that an older agent had reached, for the reference connector to take over."""
