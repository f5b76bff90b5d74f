"""The things that can happen in a scenario. The console's API takes the same ones."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ..simulators.log import Noise as NoiseKind
from ..simulators.log import Photo
from ..timebase.durations import parse_duration
from ..timebase.fields import Delay, Duration, Shift, WallField, ZoneField, text_schema
from ..timebase.moments import parse_wall
from ..wire.punches import Direction, Method
from ..wire.settings import Settings
from .expectations import Expect
from .faults import Crash, Fault
from .fields import Count, Name, UserId


def is_wall_time(text: str) -> bool:
    return text[:4].isdigit() and text[4:5] == "-"


def _checked_moment(text: str) -> str:
    (parse_wall if is_wall_time(text) else parse_duration)(text)
    return text


Moment = Annotated[str, AfterValidator(_checked_moment), text_schema("30m", "2026-10-29 11:30")]


class AtTerminal(Settings):
    """A step that only needs to say where."""

    terminal: Name | None = None
    """May be left out when there is only one."""


class Punch(AtTerminal):
    """Someone punches."""

    user: UserId
    """The user's id on the terminal."""
    direction: Direction = "none"
    """The key that the person presses, if any."""
    method: Method = "finger"
    """How the person is recognised."""
    photo: Photo = "none"
    """The picture that goes with the punch, on a kind that sends one."""
    count: Count = 1
    """Makes a run of punches."""
    every: Delay = 1
    """The gap within a run."""
    users: Count = 1
    """How many people take turns in a run; their ids count up from `user`."""


class Noise(AtTerminal):
    """The terminal logs something that is no punch, if its kind logs such things."""

    kind: NoiseKind
    """A known user turned away, an unknown person, a door event, an alarm, or a record with no real date."""
    user: UserId | None = None
    """The id that the record carries."""


class Administer(AtTerminal):
    """An administrator enrols or deletes someone at the terminal."""

    user: UserId
    """The user's id on the terminal."""


class SetClock(AtTerminal):
    """A person sets the clock at the keypad, which turns NTP off. Give `skew` or `to`."""

    skew: Shift | None = None
    """The new screen minus the office's true wall time."""
    to: WallField | None = None
    """What the screen shows afterwards."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.skew is None) == (self.to is None):
            raise ValueError("give either `skew` or `to`")
        return self


class SetZone(AtTerminal):
    """A person changes the terminal's zone or its source of time."""

    zone: ZoneField | None = None
    """The zone that it believes from now on. By default it stays."""
    mode: Literal["manual", "ntp"] | None = None
    """Set by hand, or synced. By default it stays."""
    keep: Literal["instant", "screen"] = "instant"
    """With `instant` the screen jumps; with `screen` the person also keys the old digits back in."""


class PowerCut(AtTerminal):
    """The terminal is off. Nobody can punch meanwhile."""

    length: Delay = Field(0, alias="for")
    """How long it stays off."""
    clock_lost: bool = True
    """It comes back in the year 2000."""


class Outage(Settings):
    """Something cannot be reached, or the connector is stopped."""

    of: Name
    """`platform`, `connector` or a terminal."""
    length: Duration = Field(alias="for")
    """How long it lasts."""
    silent: bool = False
    """Connections hang instead of being reset."""


class WrongPassword(Settings):
    """The connector's credentials are wrong for a while."""

    of: Name
    """`platform` or a terminal."""
    length: Duration = Field(alias="for")
    """How long it lasts."""


class Command(AtTerminal):
    """An operator presses a button on the platform. Give one of the three."""

    rewind: Duration | Literal["default"] | None = None
    """Reset the reading position by this much; `default` is 48 h."""
    backfill: Duration | None = None
    """Bring in the punches of this long a past."""
    set_clock: Literal["now"] | None = None
    """Ask the connector to set the terminal's clock."""

    @model_validator(mode="after")
    def _one_button(self) -> Self:
        if [self.rewind, self.backfill, self.set_clock].count(None) != 2:
            raise ValueError("give one of `rewind`, `backfill` and `set_clock`")
        return self


class SetPc(Settings):
    """The clock of the connector's PC is stepped."""

    skew: Shift
    """The PC's clock minus true time."""


class Map(Settings):
    """An operator says which employee a user is."""

    user: UserId
    """The user's id on the terminal."""
    employee: UserId | None = None
    """The employee's code, by default the user's id. An employee who is missing is added."""


class PhonePunch(Settings):
    """Someone punches on a phone, straight to the platform."""

    employee: UserId
    """The employee's code."""
    direction: Direction = "none"
    """What the person chooses, if anything."""


class Happening(Settings):
    """Exactly one of these."""

    punch: Punch | None = None
    noise: Noise | None = None
    enrol: Administer | None = None
    """An administrator adds a user at the terminal."""
    delete_user: Administer | None = None
    """An administrator removes a user at the terminal."""
    set_clock: SetClock | None = None
    set_zone: SetZone | None = None
    power_cut: PowerCut | None = None
    wipe: AtTerminal | None = None
    """A person clears the log."""
    outage: Outage | None = None
    wrong_password: WrongPassword | None = None
    restart: Literal["connector", "platform"] | None = None
    """That daemon is stopped and started again. It keeps its files."""
    upgrade: Literal["connector"] | None = None
    """The reference connector is restarted with the fixes that `before_upgrade` left out."""
    crash: Crash | None = None
    fault: Fault | None = None
    command: Command | None = None
    map: Map | None = None
    claim: AtTerminal | None = None
    """An operator claims a terminal on the platform."""
    phone_punch: PhonePunch | None = None
    set_pc: SetPc | None = None
    expect: Expect | None = None

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        actions = sorted(name for name in self.model_fields_set - {"at"} if getattr(self, name) is not None)
        if len(actions) != 1:
            raise ValueError(f"a step does exactly one thing, but this one has {' and '.join(actions) or 'nothing'}")
        return self

    @property
    def action(self) -> tuple[str, Any]:
        return next((name, value) for name in self.model_fields_set - {"at"} if (value := getattr(self, name)))


class Step(Happening):
    """Something that happens, and when: `at`, and exactly one of the other keys."""

    at: Moment
    """How long after `start` it happens, or what a right clock in the office shows then."""
