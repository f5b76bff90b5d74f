"""The result of a run. Times are the office's wall time as text, or seconds since the scenario's start."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["passed", "failed", "skipped", "error"]
Standing = Verdict | Literal["known"]
Fate = Literal["stored", "parked", "excused", "lost", "duplicated", "shifted"]
Level = Literal["MUST", "SHOULD"]
FAILING_FATES: tuple[Fate, ...] = ("lost", "duplicated", "shifted")


@dataclass(slots=True)
class WireFrame:
    at: float
    link: str  # a terminal, or `platform`
    inbound: bool  # towards that terminal or the platform
    text: str  # with secrets masked


@dataclass(slots=True)
class Check:
    id: str
    ok: bool | None  # None if it could not be decided
    detail: str = ""
    level: Level = "MUST"
    title: str = ""  # what the check asks, where its id does not say
    wire: list[WireFrame] = field(default_factory=list)  # the exchange that decided it, if it had one of its own


@dataclass(slots=True)
class PunchResult:
    terminal: str
    user: str
    made: str
    screen: str
    stored: list[str]
    fate: Fate
    excuse: str = ""
    at: float = 0


@dataclass(slots=True)
class DayResult:
    user: str
    date: str
    first: str
    last: str


@dataclass(slots=True)
class Diagnosis:
    id: str
    text: str


@dataclass(slots=True)
class Series:
    """How far a clock or the watermark was from the truth: (seconds since the start, seconds ahead)."""

    what: Literal["screen", "watermark", "pc"]
    terminal: str | None
    points: list[tuple[float, float]]


@dataclass(slots=True)
class Outage:
    of: str
    why: str
    start: float
    end: float


@dataclass
class ScenarioResult:
    name: str
    verdict: Verdict
    title: str = ""
    about: str = ""
    reason: str = ""  # why it was skipped, or why there is no verdict
    kinds: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)  # the fixes that the scenario proves
    checks: list[Check] = field(default_factory=list)
    diagnoses: list[Diagnosis] = field(default_factory=list)
    punches: list[PunchResult] = field(default_factory=list)
    days: list[DayResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    replay: str = ""  # the command that plays just this again
    known_failure: str | None = None  # the reason, if it failed as a known-failures file says it does
    source: str = ""
    start: str = ""
    length: float = 0
    polls: int = 0  # the connector's contacts with terminals
    first_failure: float | None = None
    series: list[Series] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    wire: list[WireFrame] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)
    seconds: float = 0  # real time taken, which differs from run to run

    @property
    def standing(self) -> Standing:
        """The verdict, with an accepted failure told apart."""
        return "known" if self.verdict == "failed" and self.known_failure is not None else self.verdict

    @property
    def fates(self) -> Counter[Fate]:
        return Counter(punch.fate for punch in self.punches)

    def check(self, id: str) -> Check | None:
        return next((check for check in self.checks if check.id == id), None)


@dataclass(slots=True)
class Rule:
    id: str
    section: str
    text: str


@dataclass
class RunResult:
    scenarios: list[ScenarioResult]
    target: str = "reference"
    reverted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)  # failures of the run as a whole
    rules: list[Rule] = field(default_factory=list)  # the matrix's rows; with none, there is no matrix
    firmware: str = ""  # the profile that the scenarios were played on
    title: str = "Conformance run"

    @property
    def exit_code(self) -> int:
        standings = {each.standing for each in self.scenarios}
        if "failed" in standings or self.complaints:
            return 1
        return 3 if "error" in standings or standings <= {"skipped"} else 0
