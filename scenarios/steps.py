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
    terminal: Name | None = None
    """May be left out when there is only one."""


class Punch(AtTerminal):
    """Someone punches."""

    user: UserId
    direction: Direction = "none"
    method: Method = "finger"
    photo: Photo = "none"
    count: Count = 1
    """Makes a run of punches."""
    every: Delay = 1
    """The gap within a run."""
    users: Count = 1
    """How many people take turns in a run; their ids count up from `user`."""


class Noise(AtTerminal):
    """The terminal logs something that is no punch, if its kind logs such things."""

    kind: NoiseKind
    user: UserId | None = None


class Administer(AtTerminal):
    """An administrator enrols or deletes someone at the terminal."""

    user: UserId


class SetClock(AtTerminal):
    """A person sets the clock at the keypad, which turns NTP off. Give `skew` or `to`."""

    skew: Shift | None = None
    """The new screen minus the office's true wall time."""
    to: WallField | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.skew is None) == (self.to is None):
            raise ValueError("give either `skew` or `to`")
        return self


class SetZone(AtTerminal):
    """A person changes the terminal's zone or its source of time."""

    zone: ZoneField | None = None
    mode: Literal["manual", "ntp"] | None = None
    keep: Literal["instant", "screen"] = "instant"
    """With `instant` the screen jumps; with `screen` the person also keys the old digits back in."""


class PowerCut(AtTerminal):
    """The terminal is off. Nobody can punch meanwhile."""

    length: Delay = Field(0, alias="for")
    clock_lost: bool = True
    """It comes back in the year 2000."""


class Outage(Settings):
    """Something cannot be reached, or the connector is stopped."""

    of: Name
    """`platform`, `connector` or a terminal."""
    length: Duration = Field(alias="for")
    silent: bool = False
    """Connections hang instead of being reset."""


class WrongPassword(Settings):
    """The connector's credentials are wrong for a while."""

    of: Name
    """`platform` or a terminal."""
    length: Duration = Field(alias="for")


class Command(AtTerminal):
    """An operator presses a button on the platform. Give one of the three."""

    rewind: Duration | Literal["default"] | None = None
    """Reset the reading position by this much; `default` is 48 h."""
    backfill: Duration | None = None
    """Bring in the punches of this long a past."""
    set_clock: Literal["now"] | None = None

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
    employee: UserId | None = None
    """The employee's code, by default the user's id. An employee who is missing is added."""


class PhonePunch(Settings):
    """Someone punches on a phone, straight to the platform."""

    employee: UserId
    direction: Direction = "none"


class Happening(Settings):
    """Exactly one of these."""

    punch: Punch | None = None
    noise: Noise | None = None
    enrol: Administer | None = None
    delete_user: Administer | None = None
    set_clock: SetClock | None = None
    set_zone: SetZone | None = None
    power_cut: PowerCut | None = None
    wipe: AtTerminal | None = None
    """A person clears the log."""
    outage: Outage | None = None
    wrong_password: WrongPassword | None = None
    restart: Literal["connector", "platform"] | None = None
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
    """Something that happens, and when."""

    at: Moment
    """True time elapsed since the start, or an office wall time."""
