"""Ordinary working days, which generate punches."""

import random
from collections.abc import Iterator
from typing import get_args

from pydantic import Field

from ..timebase.fields import Delay, TimeOfDay, Weekday
from ..timebase.moments import DAY, HOUR, MINUTE, Wall, date_of, midnight
from ..wire.punches import Direction, Method
from ..wire.settings import Settings
from .fields import Name, UserId


class Workdays(Settings):
    """People who punch in and out each working day, a little early or late, the same way on every run."""

    terminal: Name | None = None
    """May be left out when there is only one."""
    users: list[UserId] = Field(min_length=1)
    """Their ids on the terminal."""
    arrive: TimeOfDay = Field(9 * HOUR, alias="in")
    """When they arrive, by a right clock in the office."""
    leave: TimeOfDay = Field(17 * HOUR + 30 * MINUTE, alias="out")
    """If it is not after `in`, it is on the next day."""
    days: list[Weekday] = ["mon", "tue", "wed", "thu", "fri"]
    """The days on which they arrive."""
    spread: Delay = Field(10 * MINUTE, le=6 * HOUR)
    """How far either side of the hour a punch may fall."""
    labelled: bool = True
    """People press in or out."""
    method: Method = "finger"
    """How they are recognised."""
    days_before: int = Field(0, ge=0, le=3660)
    """Days before the start that are already in the terminal's history."""

    def punches(self, seed: str, start: Wall, end: Wall) -> Iterator[tuple[Wall, str, Direction]]:
        chance, spread = random.Random(seed), int(self.spread)
        first = midnight(start) - self.days_before * DAY if self.days_before else start
        shift: tuple[tuple[int, Direction], ...] = (
            (self.arrive, "in"),
            (self.leave + DAY * (self.leave <= self.arrive), "out"),
        )
        day = midnight(first)
        while day <= end:
            if get_args(Weekday)[date_of(day).weekday()] in self.days:
                for user in self.users:
                    for time, direction in shift:
                        wall = day + time + int(chance.random() * (2 * spread + 1)) - spread
                        if first <= wall <= end:
                            yield wall, user, direction if self.labelled else "none"
            day += DAY
