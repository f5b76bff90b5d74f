"""The checks that every run gets."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from ...reports.model import Check, Fate
from ...timebase.durations import spell_clock_error
from ...timebase.moments import DAY, HOUR, Wall, format_wall
from ...wire.punches import Direction
from .excuses import stamp_error
from .fates import Account, Ledger

CLOCK_TOLERANCE = 30
PAUSE_BETWEEN_SETS = 6 * HOUR
_CLOCK_NOISE = 5  # whole-second screens and Date headers, and drift since the last poll
_MATTERS_OF_DESIGN = ("transfers", "records-sent")  # a connector that reads the whole log each time loses nothing


def _check(id: str, faults: list[str], what: str) -> Check:
    return Check(id, not faults, f"{len(faults):,} {what}; the first: {faults[0]}" if faults else "")


def _punch(account: Account) -> str:
    punch = account.punch
    shown = f" (screen {format_wall(punch.screen)})" if punch.screen != account.true_time else ""
    stored = f", stored as {' and '.join(format_wall(row.time) for row in account.rows[:3])}" if account.rows else ""
    parked = ", and still parked" if account.fate == "lost" and account.rows else ""
    return f"user {punch.user} on {punch.terminal} at {format_wall(account.true_time)}{shown}{stored}{parked}"


def _no(id: str, fate: Fate, ledger: Ledger) -> Check:
    return _check(id, list(map(_punch, ledger.with_fate(fate))), f"of {len(ledger.accounts):,} punches {fate}")


def no_phantom(ledger: Ledger) -> Check:
    faults = [f"user {row.user!r} on {row.terminal} at {format_wall(row.time)}" for row in ledger.phantoms]
    return _check("no-phantom", faults, "stored that nobody punched")


def became_future_attendance(ledger: Ledger, account: Account) -> bool:
    """A stamp that had come within 24 h before anyone could judge it cannot be told from a clock that is just fast."""
    history, punch = ledger.history, account.punch
    if not account.rows or stamp_error(history, punch) <= DAY:
        return False
    rows = [row for row in account.rows if row.time == punch.screen]
    judged = ledger.reach.first_chance(punch.terminal, punch.made, history.end, 2 * history.poll, with_platform=True)
    moments = [judged or history.end, *(row.received for row in rows if row.received is not None)]
    if not history.terminals[punch.terminal].polled and len(moments) > 1:
        del moments[0]  # it may have waited in the queue
    return bool(rows) and history.zone.instant(punch.screen) - min(moments) > DAY + _CLOCK_NOISE


def no_future(ledger: Ledger) -> Check:
    faults = [_punch(account) for account in ledger.accounts if became_future_attendance(ledger, account)]
    return _check("no-future", faults, "stamped over 24 h ahead became attendance")


def direction_kept(ledger: Ledger) -> Check:
    allowed: dict[tuple[str, str, Wall], set[Direction]] = defaultdict(set)
    for account in ledger.accounts:
        for time in (*account.fits, *(row.time for row in account.rows)):
            allowed[account.punch.terminal, account.punch.user, time].add(account.punch.direction)
    faults = [
        f"{_punch(account)}, was {account.punch.direction!r} and became {row.direction!r}"
        for account in ledger.accounts
        for row in account.rows
        if row.direction is not None and row.direction not in allowed[row.terminal, row.user, row.time]
    ]
    return _check("direction-kept", faults, "changed direction")


def left_enabled(ledger: Ledger) -> Check:
    faults = [
        f"{name} was left disabled" if not facts.enabled else f"{facts.turned_away} people could not punch on {name}"
        for name, facts in ledger.history.terminals.items()
        if not facts.enabled or facts.turned_away
    ]
    return _check("left-enabled", faults, "of the terminals locked people out")


def _wrong_clocks(ledger: Ledger, keeps_clocks: bool) -> Iterator[str]:
    history = ledger.history
    last_set = {}
    for event in history.events:
        if event.by == "connector" and event.what == "clock":
            if any(of == event.terminal and 0 <= event.at - at < 1 for of, at in history.forged_dates):
                continue  # the terminal followed a Date that the connector did not send
            last_set[event.terminal] = event.at
            if abs(event.screen_error) > CLOCK_TOLERANCE and not event.ntp:
                wall = history.zone.wall(event.at)
                yield f"{event.terminal} was set to {format_wall(wall + event.screen_error)} at {format_wall(wall)}"
    for name, facts in history.terminals.items() if keeps_clocks else ():
        # A clock on NTP cannot be set, and one that was set lately may be left alone.
        is_spared = facts.ntp or (
            name in last_set and history.end - last_set[name] <= PAUSE_BETWEEN_SETS + history.poll
        )
        if facts.clock_is_kept and not is_spared and abs(facts.screen_error) > CLOCK_TOLERANCE + _CLOCK_NOISE:
            yield f"{name} ended {spell_clock_error(facts.screen_error)}"


def clock_right(ledger: Ledger, keeps_clocks: bool) -> Iterator[Check]:
    """A target that does not claim to keep clocks is still answerable for any that it sets."""
    if keeps_clocks or any(event.by == "connector" and event.what == "clock" for event in ledger.history.events):
        yield _check("clock-right", list(_wrong_clocks(ledger, keeps_clocks)), "wrong")


def expectations(ledger: Ledger, advisory: Collection[str]) -> Iterator[Check]:
    failures: dict[str, list[str]] = {}
    for observation in ledger.history.observations:
        failures.setdefault(observation.check, []).extend([] if observation.ok else [observation.detail])
    for id, details in failures.items():
        yield Check(id, not details, details[0] if details else "", "SHOULD" if id in advisory else "MUST")


def run_checks(ledger: Ledger, abilities: Collection[str], *, sees_back_end: bool = True) -> list[Check]:
    future = no_future(ledger)
    future.level = "MUST" if sees_back_end else "SHOULD"
    return [
        _no("no-loss", "lost", ledger),
        _no("no-duplicate", "duplicated", ledger),
        _no("no-shift", "shifted", ledger),
        no_phantom(ledger),
        future,
        direction_kept(ledger),
        left_enabled(ledger),
        *clock_right(ledger, "sets-clocks" in abilities),
        *expectations(ledger, () if "reference" in abilities else _MATTERS_OF_DESIGN),
    ]
