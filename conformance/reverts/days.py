"""Reverts of the day rules."""

from ...platform_stub.day_book import DayBook
from ...platform_stub.days.rules import DayRules, Night
from ...timebase.moments import Wall
from . import reverts


@reverts("late-checkout")
class OvernightRuleOnly(DayRules):
    def is_late_checkout(self, night: Night) -> bool:
        return False


@reverts("rebuild-yesterday")
class LeavesYesterdayToTheNightlyRun(DayBook):
    def queue_yesterday(self, employee: str, today: Wall) -> None:
        pass
