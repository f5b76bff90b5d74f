"""Gives each punch its fate."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from ...reports.model import Fate
from ...stage.history import History, Made, Row
from ...timebase.moments import Wall
from .excuses import Excuses
from .matching import match
from .reach import Reach

Demand = Literal["either", "screen", "true"]


@dataclass(slots=True, eq=False)
class Account:
    punch: Made
    true_time: Wall
    fits: tuple[Wall, ...]
    excuse: str
    fate: Fate = "lost"
    rows: list[Row] = field(default_factory=list)


@dataclass
class Ledger:
    history: History
    reach: Reach
    accounts: list[Account]
    phantoms: list[Row]

    def with_fate(self, fate: Fate) -> list[Account]:
        return [account for account in self.accounts if account.fate == fate]


def draw_up(history: History, demand: Demand = "either") -> Ledger:
    reach = Reach(history)
    excuses = Excuses(history, reach)
    ledger = Ledger(history, reach, [], [])
    groups: dict[tuple[str, str], tuple[list[Account], list[Row]]] = defaultdict(lambda: ([], []))
    for punch in history.punches:
        true = history.zone.wall(punch.made)
        fits = (true,) if demand == "true" else (punch.screen,) if demand == "screen" else (punch.screen, true)
        ledger.accounts.append(Account(punch, true, fits, excuses.for_absence(punch)))
        groups[punch.terminal, punch.user][0].append(ledger.accounts[-1])
    for row in history.rows:
        groups[row.terminal, row.user][1].append(row)
    for (terminal, user), (accounts, rows) in groups.items():
        ledger.phantoms += _settle(accounts, rows)
        may_park = user in history.unmapped or terminal in history.unclaimed
        for account in accounts:
            if account.fate == "stored" and account.rows[0].parked:
                account.fate = "parked" if may_park else "lost"
    return ledger


def _settle(accounts: list[Account], rows: list[Row]) -> list[Row]:
    """Settles one user's punches on one terminal, and returns the rows that no punch explains."""
    twins: dict[tuple[Wall, str | None], list[Account]] = defaultdict(list)
    for account in sorted(accounts, key=lambda account: bool(account.excuse)):
        twins[account.punch.screen, account.punch.push_id].append(account)
    # Twins need one row between them, which may be at the true time of any; more rows are taken only if left over.
    order = [group[0] for group in twins.values()] + [twin for group in twins.values() for twin in group[1:]]
    fits = [tuple(time for twin in group for time in twin.fits) for group in twins.values()]
    fits += [account.fits for account in order[len(fits) :]]

    left: dict[Wall, list[Row]] = defaultdict(list)
    for row in reversed(rows):
        left[row.time].append(row)
    fitted: dict[Wall, Account] = {}
    for account, times, time in zip(order, fits, match(fits, [row.time for row in rows]), strict=True):
        if time is not None:
            account.fate, account.rows = "stored", [left[time].pop()]
            fitted |= dict.fromkeys(times, account)

    strays = []
    for row in (row for same_time in left.values() for row in same_time):
        if row.time in fitted:
            fitted[row.time].fate = "duplicated"
            fitted[row.time].rows.append(row)
        else:
            strays.append(row)
    phantoms = _pair_shifts([group[0] for group in twins.values() if not group[0].rows], strays)

    for first, *others in twins.values():
        for account in (first, *others):
            if not account.rows and first.rows:
                account.fate, account.rows = "stored" if first.fate == "duplicated" else first.fate, first.rows[:1]
            elif not account.rows and account.excuse:
                account.fate = "excused"
    return phantoms


def _pair_shifts(unmatched: list[Account], strays: list[Row]) -> list[Row]:
    """Which punch a shifted row belongs to is a guess, so the commonest shift is tried first, then the nearest."""
    strays.sort(key=lambda row: row.time)
    for candidates in ([each for each in unmatched if not each.excuse], [each for each in unmatched if each.excuse]):
        if not (strays and candidates):
            continue
        candidates.sort(key=lambda account: account.punch.screen)
        shifts = Counter(row.time - each.punch.screen for row in strays[:30] for each in candidates[:30])
        shift = min(shifts, key=lambda shift: (-shifts[shift], abs(shift)))
        screens = [account.punch.screen for account in candidates]
        for exact in (True, False):
            rest = []
            for row in strays:
                index = min(bisect_left(screens, row.time - shift), len(screens) - 1)
                if index < 0 or (exact and screens[index] != row.time - shift):
                    rest.append(row)
                    continue
                del screens[index]
                account = candidates.pop(index)
                account.fate, account.rows = "shifted", [row]
            strays = rest
    return strays
