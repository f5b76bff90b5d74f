"""The mistakes that shift a punch by an amount that gives them away. `explain` and a failed run both draw on this."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...timebase.durations import spell_duration
from ...timebase.moments import HOUR, MINUTE, Instant
from ...timebase.zones import Zone, format_offset

FACTORY_OFFSET = 8 * HOUR
_PART_HOURS = (-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_OFFSETS_IN_USE = [int(hours * HOUR) for hours in (*range(-11, 15), *_PART_HOURS)]


class Setting(NamedTuple):
    """Offsets from UTC at one moment, and what summer time is worth in the office."""

    office: int
    terminal: int
    pc: int
    summer: int

    @classmethod
    def at(cls, moment: Instant, office: Zone, terminal: int, pc: int) -> "Setting":
        summer = office.as_rule(moment).summer
        return cls(office.offset_at(moment), terminal, pc, summer.amount if summer else 0)


@dataclass(frozen=True)
class Mistake:
    id: str
    errors: Callable[[Setting], Collection[int]]  # the stored time minus the true one
    reason: str  # follows the size of the error, and may name the offsets of the setting
    cure: str
    scenario: str  # a bundled one that fails on it
    revert: str = ""  # what makes the reference connector commit it, if anything does
    is_on_screen: bool = False  # the terminal itself shows the wrong time


def _minutes_of(offset: int) -> int:
    return abs(offset) % HOUR


MISTAKES = (
    Mistake(
        "offset-applied",
        lambda s: [s.office - s.terminal],
        "which is {office} minus {terminal}: the terminal's offset was applied",
        "A terminal that is set by hand shows the right digits beside its factory zone. Store the digits.",
        "factory-zone",
        "screen-is-truth",
    ),
    Mistake(
        "wrong-zone-on-ntp",
        lambda s: [s.terminal - s.office],
        "which is {terminal} minus {office}: the terminal takes its time from NTP in a wrong zone, and its screen was"
        " believed",
        "Its instants are right. Convert them to the office's zone, or correct the terminal's.",
        "ntp-in-the-factory-zone",
        "screen-or-instant",
        is_on_screen=True,
    ),
    Mistake(
        "sign-inverted",
        lambda s: [2 * s.terminal],
        "which is twice {terminal}: the sign of the terminal's zone was inverted when it was read",
        "A POSIX-style zone has the opposite sign to its offset: CST-8:00:00 is ahead of UTC.",
        "right-clock-on-a-utc-server",
    ),
    Mistake(
        "sign-inverted-on-write",
        lambda s: [-2 * s.office],
        "which is twice {office}: the office's zone was written to the terminal with its sign inverted",
        "Write a POSIX-style zone with the opposite sign to its offset: +05:45 is CST-5:45:00.",
        "posix-zone-corrected",
        "posix-sign",
        is_on_screen=True,
    ),
    Mistake(
        "second-at-time-zone-missing",
        lambda s: [-2 * s.office],
        "which is twice {office}: a time in UTC was converted the wrong way, as when SQL lacks its second AT TIME ZONE",
        "A column of UTC times with no zone needs AT TIME ZONE 'UTC' first, and then AT TIME ZONE with the office's.",
        "right-clock-on-a-utc-server",
    ),
    Mistake(
        "utc-read-as-local",
        lambda s: [-s.office],
        "which is the office's {office}: a time in UTC was read as local time",
        "Convert to the office's zone before the zone is dropped, or keep the screen's digits throughout.",
        "right-clock-on-a-utc-server",
    ),
    Mistake(
        "local-read-as-utc",
        lambda s: [s.office],
        "which is the office's {office}: the screen's digits were read as UTC, and then converted",
        "A terminal's times are local already. Give them the office's zone, and no Z.",
        "right-clock-on-a-utc-server",
    ),
    Mistake(
        "pc-zone-applied",
        lambda s: [s.office - s.pc, s.pc - s.office],
        "which is the gap between the office's {office} and the PC's {pc}: the PC's zone was applied",
        "Date libraries assume the machine's zone unless told otherwise. Name the office's.",
        "right-clock-on-a-utc-server",
    ),
    Mistake(
        "minutes-dropped",
        lambda s: [_minutes_of(s.office), -_minutes_of(s.office)],
        "which is the minutes of {office}: the offset was cut to whole hours",
        "Hold offsets in minutes or seconds.",
        "offset-with-minutes",
        "offset-minutes",
    ),
    Mistake(
        "offset-rounded",
        lambda s: [sign * (HOUR - _minutes_of(s.office)) for sign in (1, -1) if _minutes_of(s.office) > 30 * MINUTE],
        "which is what {office} lacks to a whole hour: the offset was rounded",
        "Hold offsets in minutes or seconds.",
        "right-clock-on-a-utc-server",
    ),
    Mistake(
        "summer-time",
        lambda s: [s.summer, -s.summer],
        "which is what summer time is worth there: the other season's offset was used",
        "Take the offset for each punch from the zone database. A fixed one is right for half of the year.",
        "berlin-summer-time-ends",
    ),
    Mistake(
        "twelve-hour-clock",
        lambda s: [-12 * HOUR, 12 * HOUR],
        "which is half a day: an hour was written on the 12-hour clock without its AM or PM",
        "Format and parse hours as 00 to 23.",
        "right-clock-on-a-utc-server",
    ),
)


class Match(NamedTuple):
    mistake: Mistake
    error: int
    reason: str


def size_in_words(error: int) -> str:
    return f"{spell_duration(error)} {'late' if error > 0 else 'early'}"


def matches(errors: Collection[int], settings: Iterable[Setting]) -> list[Match]:
    """Each mistake that gives one of the errors, in the first setting in which it does."""
    found: dict[tuple[int, int], Match] = {}
    for setting in settings:
        offsets = {name: format_offset(offset) for name, offset in setting._asdict().items()}
        for rank, mistake in enumerate(MISTAKES):
            for error in errors:
                if error and error in mistake.errors(setting):
                    found.setdefault((rank, error), Match(mistake, error, mistake.reason.format_map(offsets)))
    return [found[key] for key in sorted(found)]


def matches_at(
    errors: Collection[int], office: Zone, moments: Sequence[Instant], terminal: Zone | None, pc: Zone | None
) -> list[Match]:
    """A terminal whose zone is not known is in the factory's or the office's, and such a PC is on UTC."""
    return matches(
        errors,
        (
            Setting.at(moment, office, believed, pc.offset_at(moment) if pc else 0)
            for moment in moments
            for believed in ([terminal.offset_at(moment)] if terminal else [FACTORY_OFFSET, office.offset_at(moment)])
        ),
    )


def matches_elsewhere(
    errors: Collection[int], office: Zone, moments: Sequence[Instant], terminal: Zone | None, pc: Zone | None
) -> list[Match]:
    """A terminal or a PC whose zone is not known may be in any."""
    return matches(
        errors,
        (
            Setting.at(
                moment, office, terminal.offset_at(moment) if terminal else other, pc.offset_at(moment) if pc else other
            )
            for moment in moments
            for other in _OFFSETS_IN_USE
        ),
    )
