"""A scenario file."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..timebase.durations import format_duration
from ..timebase.fields import Delay, Duration, Shift, WallField, ZoneField, text_schema
from ..timebase.moments import DAY, MINUTE, Wall, date_of
from ..wire.punches import Kind
from ..wire.settings import AS_NUMBER, Settings
from .fields import Ability, Name, UserId
from .people import EmployeeSpec
from .steps import Step
from .terminals import TerminalSpec
from .workdays import Workdays

DURATION_LIMIT = 800 * DAY


def _at_most(limit: float) -> AfterValidator:
    def check(seconds: float) -> float:
        if seconds > limit:
            raise ValueError(f"{format_duration(seconds)} is over the limit of {format_duration(limit)}")
        return seconds

    return AfterValidator(check)


def _in_this_century(wall: Wall) -> Wall:
    if not 2000 <= date_of(wall).year < 2098:
        raise ValueError("must lie in the years 2000 to 2097, since terminals keep two digits of the year")
    return wall


class Pc(Settings):
    """The machine that the connector runs on."""

    skew: Shift = 0
    """Its clock minus true time."""
    zone: ZoneField | None = None
    """By default the office's."""


class ReferenceOptions(Settings):
    """Settings for the reference connector. Other targets ignore them."""

    poll: Duration | None = Field(None, ge=1)
    """How often each terminal is read; by default every minute."""
    heartbeat: Duration | None = Field(None, ge=1)
    """How often it reports to the platform and asks for commands; by default every 5 minutes."""
    set_clocks: bool | None = None
    """Whether it keeps the terminals' clocks right, as it does by default."""
    correct_zones: bool | None = None
    """Whether it also corrects the zone of a terminal on NTP, which by default it does not."""
    before_upgrade: list[str] = []
    """Fixes that are missing until an `upgrade` step."""


class Proof(Settings):
    """A claim that this scenario tells a fix from its absence."""

    fix: str
    """One of those that `punchbench list fixes` names."""
    fails: str
    """The check that fails when the fix is reverted, and passes when it is present."""
    diagnosis: str | None = None
    """The diagnosis that the failing run must give."""
    without: list[str] = []
    """Other defences that would hide the fault. They are off in both runs."""
    kinds: list[Kind] | None = None
    """By default, every kind that the scenario is played on."""


class Scenario(Settings):
    """An office, its terminals, and what happens there."""

    format: Annotated[Literal[1], AS_NUMBER] = 1
    """The version of the language."""
    title: str = ""
    """One line, for `punchbench list` and the reports."""
    about: str = ""
    """The incident or guarantee behind it."""
    tags: list[Name] = []
    """Words for `--tag` and `--require` to select by."""
    zone: ZoneField
    """The office: an IANA name or an offset."""
    start: Annotated[WallField, AfterValidator(_in_this_century), text_schema("2026-10-29 11:00")]
    """Office wall time."""
    duration: Annotated[Duration, _at_most(DURATION_LIMIT)]
    """How long steps and workdays go on, before the settling time."""
    settle: Annotated[Delay, _at_most(30 * DAY)] = 20 * MINUTE
    """The time that the connector has after the faults lift; at least two of its polls, plus a push queue's drain."""
    kinds: list[Kind] = []
    """The scenario is played once for each, on the terminals that name no kind."""
    needs: list[Ability] = []
    """What a target must be able to do, beyond what the steps imply. A target that cannot is skipped."""
    demand: Literal["either", "screen", "true"] = "either"
    """Which time a stored punch must have."""
    all_excused: bool = False
    """No punch has to be delivered. Without this, a run in which none had to be is an error."""
    pc: Pc = Field(default_factory=Pc)
    connector: ReferenceOptions = Field(default_factory=ReferenceOptions)
    terminals: dict[Name, TerminalSpec] = Field(min_length=1)
    """The office's terminals, under the names that steps call them by."""
    employees: dict[UserId, EmployeeSpec] = {}
    """By code. Any other user is an employee with no roster, whose code is the user's id."""
    unmapped: list[UserId] = []
    """Users who are no employee until a `map` step, so that their punches may stay parked."""
    workdays: list[Workdays] = []
    """Routine punches, which need no step each."""
    steps: list[Step] = []
    """What happens, and when."""
    proves: list[Proof] = []
    """The fixes that `punchbench prove` tests with this scenario."""
