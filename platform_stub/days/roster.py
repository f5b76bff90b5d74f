"""When someone is meant to be at work."""

from typing import get_args

from ...timebase.fields import Weekday
from ...timebase.moments import DAY, Wall, date_of
from ...wire.hours import Hours

_WEEKDAYS = get_args(Weekday)


def _shifts(hours: Hours, day: Wall) -> list[tuple[Wall, Wall]]:
    weekday = _WEEKDAYS[date_of(day).weekday()]
    return [
        (day + shift.start, day + shift.end + DAY * (shift.end <= shift.start))
        for shift in hours.roster
        if weekday in shift.days
    ]


def middle_of_rest(hours: Hours, today: Wall) -> Wall | None:
    """Half-way from the end of yesterday's shift to the start of today's. None unless both days have one."""
    before, after = _shifts(hours, today - DAY), _shifts(hours, today)
    if not (before and after):
        return None
    rest_starts = max(end for _, end in before)
    return rest_starts + (min(start for start, _ in after) - rest_starts) // 2
