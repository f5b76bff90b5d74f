"""Works out when each row was truly made, from the order of the log and its stamps alone.

A log is written in order of true time. So the rows whose stamps run on in order are believed, and the others, which a
wrong clock must have stamped, are fitted into the time between their believed neighbours.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ...timebase.moments import DAY, HOUR, MINUTE, Instant, Wall, instant_at, wall_of
from ...timebase.zones import Zone
from .reading import Row

RESET_ERA_END = wall_of(2002, 1, 1)  # a clock that has lost its time starts again in 2000, or in 1970
_LONGEST_SILENCE = 60 * DAY  # that a wrong clock may leave unexplained


class Placed(NamedTuple):
    row: Row
    made: Instant
    skew: int  # the stamp minus the office's true wall time


def place_rows(rows: Sequence[Row], zone: Zone, exported: Wall) -> list[Placed]:
    """At least one row must not be garbled."""
    stamps = _instants(rows, zone)
    dated = [index for index, row in enumerate(rows) if not row.garbled]
    since_reset = [index for index in dated if rows[index].stamp >= RESET_ERA_END] or dated
    possible = [index for index in since_reset if rows[index].stamp <= exported] or since_reset
    believed = {possible[at] for at in _believed([stamps[index] for index in possible])}
    made = list(stamps)
    for is_believed, group in groupby(range(len(rows)), believed.__contains__):
        if not is_believed:
            block = list(group)
            first, end = block[0], block[-1] + 1
            low, high = stamps[first - 1] if first else None, stamps[end] if end < len(rows) else None
            made[first:end] = _fitted(stamps[first:end], low, high)
    return [
        Placed(row, Instant(at), 0 if row.garbled else row.stamp - zone.wall(Instant(at)))
        for row, at in zip(rows, made, strict=True)
    ]


def _instants(rows: Sequence[Row], zone: Zone) -> list[int]:
    """A step back within the hour that comes twice in autumn is the end of summer time, and no fault."""
    instants: list[int] = []
    for row in rows:
        instant = zone.instant(row.stamp)
        if instants and float(instant) < instants[-1]:
            later = instant_at(row.stamp, zone.offset_at(instant + DAY))
            instant = later if zone.wall(later) == row.stamp else instant
        instants.append(int(float(instant)))
    return instants


def _believed(stamps: list[int]) -> list[int]:
    """The places of the stamps that a right clock made. They are in order."""
    caught_up = _next_at_least(stamps)
    kept: list[int] = []
    index = 0
    while index < len(stamps):
        if kept and (step := stamps[kept[-1]] - stamps[index]) > 0:
            # Either the clock was ahead until here, or it is behind from here. A forward jump of about the step's
            # size, before or after, shows which. Failing that, the fewer rows are doubted.
            cut, back = bisect_right(kept, stamps[index], key=stamps.__getitem__), caught_up[kept[-1]]
            jumped_before = cut > 0 and 0 <= stamps[kept[cut]] - stamps[kept[cut - 1]] - step <= _LONGEST_SILENCE
            jumps_after = back < len(stamps) and 0 <= stamps[back] - stamps[back - 1] - step <= _LONGEST_SILENCE
            was_ahead = jumped_before if jumped_before != jumps_after else len(kept) - cut < back - index
            if not was_ahead:
                index = back
                continue
            del kept[cut:]
        kept.append(index)
        index += 1
    return kept


def _next_at_least(stamps: list[int]) -> list[int]:
    """For each stamp, the place of the next one that is no earlier."""
    found = [len(stamps)] * len(stamps)
    waiting: list[int] = []
    for index, stamp in enumerate(stamps):
        while waiting and stamps[waiting[-1]] <= stamp:
            found[waiting.pop()] = index
        waiting.append(index)
    return found


def _elapsed(stamps: list[int]) -> Iterator[int]:
    """Since the first. A wrong clock still keeps pace, except where it was changed again."""
    elapsed = 0
    yield elapsed
    for before, after in pairwise(stamps):
        elapsed += after - before if 0 <= after - before <= _LONGEST_SILENCE else MINUTE
        yield elapsed


def _fitted(stamps: list[int], low: int | None, high: int | None) -> list[int]:
    """True times between `low` and `high`, of which one may be open."""
    elapsed = list(_elapsed(stamps))
    span = elapsed[-1]
    if low is None:
        assert high is not None
        low = high - span - DAY
    room = (low + span + DAY if high is None else high) - low
    if span >= room:
        return [low + (each + 1) * room // (span + 2) for each in elapsed]
    # A date or an hour that was keyed in wrongly leaves the rest of the stamp right.
    waits = [(stamps[0] - low) % DAY, (stamps[0] - low) % HOUR]
    was_keyed_in = stamps[0] >= int(RESET_ERA_END) and (high is not None or stamps[0] > low)
    wait = next((wait for wait in waits if was_keyed_in and wait < room - span), min(MINUTE, (room - span) // 2))
    return [low + wait + each for each in elapsed]
