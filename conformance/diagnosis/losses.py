"""Why punches were lost."""

from collections import defaultdict
from collections.abc import Iterator

from ...reports.model import Diagnosis
from ...timebase.durations import spell_duration
from ...timebase.moments import DAY, HOUR, format_wall
from ..ledger.fates import Account, Ledger

_STILL_BEATING = 15 * 60
_SMALLEST_CAP = 10
_TOO_OLD = Diagnosis("too-old", "Punches that waited out a long outage were discarded for their age.")


def _when(account: Account) -> str:
    return format_wall(account.true_time)


def _keeps_its_count(ledger: Ledger, lost: Account) -> bool:
    punch, history = lost.punch, ledger.history
    wipes = (event.at for event in history.events if event.what == "log" and event.terminal == punch.terminal)
    was_just_wiped = any(0 <= punch.made - at < history.poll for at in wipes)
    return history.terminals[punch.terminal].kind == "zkteco" and (punch.into_full_log or was_just_wiped)


def _cause(ledger: Ledger, lost: Account, newest: Account | None, earlier_error: int) -> Diagnosis | None:
    """`newest` has the latest stamp of the punches made before `lost` on its terminal."""
    history, punch = ledger.history, lost.punch
    if punch.gone and punch.gone.by == "connector":
        return Diagnosis("cleared-unread", "The connector cleared the log while it held punches that were not stored.")
    if punch.in_history:
        return Diagnosis("history-not-read", "Older punches were asked for, and did not come.")
    if newest and newest.punch.screen - newest.true_time > HOUR and newest.punch.screen > punch.screen:
        ahead = spell_duration(newest.punch.screen - newest.true_time)
        return Diagnosis(
            "watermark-ahead",
            f"At {_when(newest)} the clock of {punch.terminal} was {ahead} ahead, and a punch was stamped"
            f" {format_wall(newest.punch.screen)}. The reading position jumped to that stamp, so once the clock was put"
            " right every real punch counted as already read.",
        )
    if earlier_error > 0 and punch.screen < history.zone.wall(history.start) + earlier_error:
        return Diagnosis(
            "first-read-ahead",
            f"The clock of {punch.terminal} was {spell_duration(earlier_error)} ahead at the first read. The reading"
            " position started there, so once the clock was put right every real punch counted as already read.",
        )
    if newest and newest.punch.screen > punch.screen:
        return Diagnosis(
            "clock-went-back",
            f"The clock of {punch.terminal} went back, so new punches were stamped before"
            f" {format_wall(newest.punch.screen)}, which had been read already, and were skipped.",
        )
    if newest and newest.punch.screen == punch.screen:
        return Diagnosis("same-second", "A punch in the same second as the last one read was skipped.")
    if _keeps_its_count(ledger, lost):
        return Diagnosis(
            "same-count",
            f"The log of {punch.terminal} was full, or wiped and refilled, so new punches did not raise its count."
            " An equal count was taken to mean that nothing had changed.",
        )
    for span in history.spans:
        if span.of == "connector" and span.end is not None and span.start <= punch.made < span.end - DAY:
            return _TOO_OLD
        if span.of == "platform" and span.end is not None and span.start <= punch.made < span.end:
            if span.end - punch.made > DAY:
                return _TOO_OLD
            return Diagnosis("lost-in-outage", "Punches made while the platform was down were not kept for later.")
    return None


def explain_losses(ledger: Ledger) -> Iterator[Diagnosis]:
    history = ledger.history
    by_terminal: dict[str, list[Account]] = defaultdict(list)
    for account in ledger.accounts:
        by_terminal[account.punch.terminal].append(account)
    first_errors = {s.terminal: int(s.error) for s in reversed(history.samples) if s.series == "screen"}
    causes: dict[str, Diagnosis] = {}
    for terminal, accounts in by_terminal.items():
        newest = None
        for account in accounts:
            if account.fate == "lost" and (cause := _cause(ledger, account, newest, first_errors.get(terminal, 0))):
                causes.setdefault(cause.id, cause)
            if account.fate != "lost" and (newest is None or account.punch.screen > newest.punch.screen):
                newest = account
        for pattern in (_silence, _silent_cap):
            if cause := pattern(ledger, accounts):
                causes.setdefault(cause.id, cause)
    yield from sorted(causes.values(), key=lambda cause: cause.id != "green-but-silent")


def _silence(ledger: Ledger, accounts: list[Account]) -> Diagnosis | None:
    history, tail = ledger.history, []
    for account in reversed(accounts):
        if account.fate == "lost":
            tail.append(account)
        elif account.fate != "excused":
            break
    if len(tail) < 2 or history.last_heartbeat is None or history.end - history.last_heartbeat > _STILL_BEATING:
        return None
    return Diagnosis(
        "green-but-silent",
        f"The heartbeat stayed green ({history.heartbeats:,} of them, to the very end) while every punch on"
        f" {tail[0].punch.terminal} from {_when(tail[-1])} on was lost: {len(tail):,} punches in"
        f" {spell_duration((history.end - tail[-1].punch.made) // 60 * 60)}.",
    )


def _silent_cap(ledger: Ledger, accounts: list[Account]) -> Diagnosis | None:
    terminal = accounts[0].punch.terminal
    facts = ledger.history.terminals[terminal]
    cap, lost = facts.largest_transfer, [index for index, account in enumerate(accounts) if account.fate == "lost"]
    if not (facts.polled and lost and _SMALLEST_CAP <= cap <= lost[0] and facts.kind != "zkteco"):
        return None
    return Diagnosis(
        "silent-cap",
        f"{terminal} never sent more than {cap:,} records in one answer, and every lost punch lies past that many in"
        " its log. The terminal cuts an answer without saying so, and the connector did not ask for the rest.",
    )
