"""The day rules that can be compared."""

from typing import NamedTuple

from ...platform_stub.days.roster import middle_of_rest
from ...platform_stub.days.rules import NOON, DayRules, Night
from ..reverts.days import OvernightRuleOnly


class RestGapCut(DayRules):
    def carried_over(self, night: Night) -> int:
        return night.count_before(middle_of_rest(night.hours, night.midnight) or night.midnight)


class BroadContinuation(DayRules):
    def is_late_checkout(self, night: Night) -> bool:
        return night.is_open and night.today[0].time < night.midnight + NOON


class Candidate(NamedTuple):
    rules: DayRules
    about: str


CANDIDATES = {
    "overnight": Candidate(OvernightRuleOnly(), "the overnight rule alone"),
    "late-checkout": Candidate(DayRules(), "the overnight and late-checkout rules, as the platform has them"),
    "rest-gap": Candidate(
        RestGapCut(), "rejected: a cut at the middle of every rostered rest gap, or else at midnight"
    ),
    "continuation": Candidate(BroadContinuation(), "rejected: any first punch before noon closes an open yesterday"),
}
