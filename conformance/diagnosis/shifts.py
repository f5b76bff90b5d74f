"""Why punches were stored at another time."""

from collections import Counter
from collections.abc import Iterator

from ...reports.model import Diagnosis
from ...timebase.moments import MINUTE, to_datetime
from ..ledger.fates import Account, Ledger
from .mistakes import Match, Setting, matches, size_in_words

_MOST_SIZES = 3


def explain_shifts(ledger: Ledger) -> Iterator[Diagnosis]:
    shifted = ledger.with_fate("shifted")
    if shifted and all(map(_lost_its_seconds, shifted)):
        yield Diagnosis("seconds-dropped", "Punches were stored to the minute, without their seconds.")
        return
    if shifted and all(map(_swapped_day_and_month, shifted)):
        yield Diagnosis("day-and-month-swapped", "Punches were stored with the day and the month swapped.")
        return
    errors = _errors(shifted)
    examples = dict(zip(errors, shifted, strict=True))
    told: dict[str, Diagnosis] = {}
    for error, count in Counter(errors).most_common(_MOST_SIZES):
        who = "Every punch is" if count == len(shifted) else "1 punch is" if count == 1 else f"{count:,} punches are"
        for diagnosis in _causes(ledger, examples[error], error, who):
            told.setdefault(diagnosis.id, diagnosis)
    yield from told.values()


def _errors(shifted: list[Account]) -> list[int]:
    """Against the true times, or against the screen if that would have done and gives fewer different errors."""
    against_truth = [account.rows[0].time - account.true_time for account in shifted]
    against_screen = [account.rows[0].time - account.fits[0] for account in shifted]
    return min(against_truth, against_screen, key=lambda errors: (0 in errors, len(set(errors))))


def _lost_its_seconds(account: Account) -> bool:
    return any(account.rows[0].time == time - int(time) % MINUTE for time in account.fits)


def _swapped_day_and_month(account: Account) -> bool:
    stored, shown = to_datetime(account.rows[0].time), to_datetime(account.punch.screen)
    return stored != shown and stored.day <= 12 and stored.replace(month=stored.day, day=stored.month) == shown


def _causes(ledger: Ledger, account: Account, error: int, who: str) -> Iterator[Diagnosis]:
    size = f"{who} {size_in_words(error)}"
    if found := _matches(ledger, account, error):
        first, *others = found
        yield Diagnosis(first.mistake.id, f"{size}, {first.reason}.")
        for other in others:
            yield Diagnosis(other.mistake.id, f"The same error has another possible cause, {other.reason}.")
    elif found := _matches(ledger, account, account.rows[0].time - account.punch.screen):
        against_screen = f"Against the screen, which was off, that is {size_in_words(found[0].error)}"
        yield Diagnosis(found[0].mistake.id, f"{size}. {against_screen}, {found[0].reason}.")
    elif account.rows[0].time == account.punch.screen:
        yield Diagnosis("screen-was-wrong", f"{size}, as the screen showed it: the terminal's clock was that far off.")
    elif account.rows[0].time == account.true_time:
        yield Diagnosis(
            "screen-was-corrected", "Punches were stored at their true times, and not as the screen showed."
        )
    else:
        yield Diagnosis("shifted", f"{size}.")


def _matches(ledger: Ledger, account: Account, error: int) -> list[Match]:
    """The history shows whether the terminal or the connector made the error, which rules some mistakes out."""
    history, punch = ledger.history, account.punch
    pc = (history.pc_zone or history.zone).offset_at(punch.made)
    found = matches([error], [Setting.at(punch.made, history.zone, punch.offset, pc)])
    is_as_shown = account.rows[0].time == punch.screen
    return [match for match in found if match.mistake.is_on_screen == is_as_shown]
