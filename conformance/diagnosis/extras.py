"""Why rows were stored twice, or stored though nobody punched."""

from collections.abc import Iterable, Iterator

from ...reports.model import Diagnosis
from ...stage.history import History
from ...timebase.moments import Wall, format_wall
from ...wire.settings import unknown
from ..ledger.fates import Account, Ledger

_MOST_EXAMINED = 2000
_STOPS = ("restart", "crash", "upgrade", "outage")
_LOST_ANSWERS = ("drop answer", "reset", "cut", "stall", "delay", "crash")
_NOISES = {
    "door": "a door event",
    "alarm": "an alarm",
    "refused": "a refused attempt",
    "stranger": "an unknown face or finger",
}


def _one_of_each(diagnoses: Iterable[Diagnosis | None]) -> Iterable[Diagnosis]:
    causes: dict[str, Diagnosis] = {}
    for diagnosis in filter(None, diagnoses):
        causes.setdefault(diagnosis.id, diagnosis)
    return causes.values()


def explain_duplicates(ledger: Ledger) -> Iterable[Diagnosis]:
    duplicated = ledger.with_fate("duplicated")[:_MOST_EXAMINED]
    return _one_of_each(_why_twice(ledger.history, account) for account in duplicated)


def _why_twice(history: History, account: Account) -> Diagnosis | None:
    punch, rows = account.punch, account.rows
    facts = history.terminals[punch.terminal]
    if len({row.time for row in rows}) > 1:
        return Diagnosis(
            "stored-at-both-times",
            f"A punch was stored as the screen showed it, {format_wall(punch.screen)}, and again at its true time,"
            f" {format_wall(account.true_time)}: correcting a time made a second row.",
        )
    repeated = max(history.end if row.received is None else row.received for row in rows)
    spans = [span for span in history.spans if span.start <= repeated and (span.end or history.end) >= punch.made]
    stops = [span for span in spans if span.of == "connector" and span.why in _STOPS]
    senders = ("platform", punch.terminal) if facts.pushes else ("platform",)
    if facts.polled and facts.pushes:
        return Diagnosis(
            "pushed-and-polled", f"{punch.terminal} pushes its punches and is polled too, and each copy was stored."
        )
    if any(span.of in senders and span.why in _LOST_ANSWERS for span in spans):
        return Diagnosis(
            "resent-after-lost-answer",
            "An acknowledgement was lost, so the punch was sent again, and the repeat was stored as a new punch.",
        )
    if facts.polled and len(rows) > len(stops) + 2:
        return Diagnosis(
            "stored-at-every-read",
            f"One punch was stored {len(rows):,} times: the log is read again and again, and repeats are kept.",
        )
    if stops:
        return Diagnosis(
            "repeated-after-restart",
            f"The connector stopped at {format_wall(history.zone.wall(stops[0].start))}. Once it was back, a punch"
            " that had been delivered already was stored again.",
        )
    if not facts.polled:
        return Diagnosis(
            "repeated-by-terminal", f"{punch.terminal} sent a record again, and the repeat was stored as a new punch."
        )
    return None


def explain_phantoms(ledger: Ledger) -> Iterable[Diagnosis]:
    return _one_of_each(_why_phantoms(ledger)) if ledger.phantoms else []


def _why_phantoms(ledger: Ledger) -> Iterator[Diagnosis]:
    history = ledger.history
    noises = {(each.terminal, each.screen): each.event for each in history.noise}
    garbled = {(each.terminal, each.user) for each in history.noise if each.event == "garbled"}
    binary = {name for name, facts in history.terminals.items() if facts.kind == "zkteco"}
    known = {each.user for each in history.punches} | {each.user for each in history.noise}
    missing: dict[tuple[str, Wall], str] = {
        (account.punch.terminal, time): account.punch.user
        for account in ledger.accounts
        if not account.rows
        for time in account.fits
    }
    for row in ledger.phantoms[:_MOST_EXAMINED]:
        if row.terminal not in history.terminals:
            mistake = unknown("terminal", row.terminal, history.terminals)
            yield Diagnosis("unknown-terminal", f"A punch was stored under the {mistake}")
        elif (user := missing.get((row.terminal, row.time))) and user != row.user:
            yield Diagnosis(
                "id-changed", f"A punch by user {user!r} was stored under {row.user!r}: the id was changed on the way."
            )
        elif noise := _NOISES.get(noises.get((row.terminal, row.time), "")):
            yield Diagnosis(
                "door-noise",
                f"At {format_wall(row.time)} {row.terminal} logged {noise}, and that was stored as a punch.",
            )
        elif (row.terminal, row.user) in garbled:
            yield Diagnosis(
                "impossible-date-stored", f"A record dated 30 February became a punch at {format_wall(row.time)}."
            )
        elif row.user not in known and row.terminal in binary:
            yield Diagnosis(
                "garbled-ids",
                f"Nobody has the id {row.user[:40]!r}. Such ids come from cutting the log into records of a wrong size,"
                " or from a transfer that was cut short.",
            )
