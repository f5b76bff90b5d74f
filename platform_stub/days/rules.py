"""Which punches belong to the day before their date.

A rule only ever says how many of a date's first punches are handed back, so none can lose or double a punch.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...timebase.moments import DAY, HOUR, Wall, midnight
from ...wire.hours import Hours
from ...wire.punches import Direction
from .roster import middle_of_rest

DAWN, MORNING, NOON, EVENING = 6 * HOUR, 9 * HOUR, 12 * HOUR, 20 * HOUR
LONGEST_DAY = 16 * HOUR


class Stamp(NamedTuple):
    time: Wall
    direction: Direction = "none"


class Night(NamedTuple):
    """One midnight, and the punches on either side of it, in order."""

    midnight: Wall
    yesterday: Sequence[Stamp]  # without those that it handed back in its turn
    today: Sequence[Stamp]
    hours: Hours

    @property
    def is_open(self) -> bool:
        """Punches pair off in order of time, since most terminals' labels cannot be trusted."""
        return len(self.yesterday) % 2 == 1

    @property
    def began_in_the_evening(self) -> bool:
        """Yesterday's punches before 09:00 may be the end of the night before, unless the evening's pair with them."""
        times = [stamp.time - (self.midnight - DAY) for stamp in self.yesterday]
        if self.yesterday[-1].direction == "out" or any(MORNING <= time < EVENING for time in times):
            return False
        return times[0] >= EVENING or self.is_open

    def count_before(self, time: Wall) -> int:
        return sum(stamp.time < time for stamp in self.today)


class DayRules:
    def handed_back(self, night: Night) -> int:
        if night.hours.night_shift:
            return night.count_before(night.midnight + NOON)
        if not (night.yesterday and night.today):
            return 0
        return self.carried_over(night)

    def carried_over(self, night: Night) -> int:
        return self.overnight(night) or int(self.is_late_checkout(night))

    def overnight(self, night: Night) -> int:
        """After a punch at 20:00 or later, the small hours are yesterday's.

        For someone who came in only that evening, they last until 09:00.
        """
        if night.yesterday[-1].time < night.midnight - DAY + EVENING:
            return 0
        return night.count_before(night.midnight + (MORNING if night.began_in_the_evening else DAWN))

    def is_late_checkout(self, night: Night) -> bool:
        punch = night.today[0]
        return (
            night.is_open
            and night.yesterday[-1].direction != "out"
            and punch.direction != "in"
            and punch.time < night.midnight + DAWN
            and ((middle := middle_of_rest(night.hours, night.midnight)) is None or punch.time < middle)
            and punch.time - night.yesterday[0].time <= LONGEST_DAY
        )


def by_date(stamps: Iterable[Stamp]) -> defaultdict[Wall, list[Stamp]]:
    dates = defaultdict(list)
    for stamp in sorted(stamps):
        dates[midnight(stamp.time)].append(stamp)
    return dates


def build_days(stamps: Iterable[Stamp], hours: Hours, rules: DayRules) -> dict[Wall, list[Stamp]]:
    """All of one person's days, each under its midnight."""
    days: dict[Wall, list[Stamp]] = {}
    for date, today in by_date(stamps).items():
        yesterday = days.get(date - DAY, [])
        handed = rules.handed_back(Night(date, yesterday, today, hours))
        days[date - DAY], days[date] = yesterday + today[:handed], today[handed:]
    return {date: day for date, day in days.items() if day}
