"""Matches stored rows to punches, one to one, for one terminal and user."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from ...timebase.moments import Wall


def match(fits: Sequence[tuple[Wall, ...]], rows: Sequence[Wall]) -> list[Wall | None]:
    """For each punch, given as the times that fit it, the time of its row.

    As many are matched as can be, and an earlier punch is never left out for the sake of a later one.
    """
    free = Counter(rows)
    holders: dict[Wall, set[int]] = defaultdict(set)
    matched: list[Wall | None] = [None] * len(fits)
    exhausted: set[Wall] = set()  # times from which no free row can be reached, now or later

    for punch, times in enumerate(fits):
        # Look for a free row, if need be by moving punches that are matched already to their other time.
        mover = {time: punch for time in times if time not in exhausted}
        queue = deque(mover)
        while queue and not free[queue[0]]:
            for holder in holders[queue.popleft()]:
                for other in fits[holder]:
                    if other not in mover and other not in exhausted:
                        mover[other] = holder
                        queue.append(other)
        if not queue:
            exhausted.update(mover)
            continue
        time: Wall | None = queue[0]
        free[queue[0]] -= 1
        while time is not None:
            moved = mover[time]
            holders[time].add(moved)
            time, matched[moved] = matched[moved], time
            if time is not None:
                holders[time].remove(moved)
    return matched
