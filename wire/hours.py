"""An employee's working hours, as both the platform and a scenario state them."""

from typing import Annotated

from pydantic import Field

from ..timebase.fields import TimeOfDay, Weekday
from ..timebase.moments import DAY
from .settings import Settings


class Shift(Settings):
    """Rostered hours that come round each week."""

    start: Annotated[TimeOfDay, Field(ge=0, lt=DAY)]
    """The time of day at which it starts."""
    end: Annotated[TimeOfDay, Field(ge=0, lt=DAY)]
    """If it is not after `start`, it is on the next day."""
    days: list[Weekday] = ["mon", "tue", "wed", "thu", "fri"]
    """The days on which it starts."""


class Hours(Settings):
    roster: list[Shift] = Field([], max_length=50)
    """The person's rostered shifts, which the day rules use to find the rest gap."""
    night_shift: bool = False
    """The person's day runs from noon to noon."""
