"""Why punches were stored at another time."""

from collections import Counter
from collections.abc import Iterator

from ...reports.model import Diagnosis
from ...timebase.durations import spell_duration
from ...timebase.zones import format_offset
from ..ledger.fates import Ledger


def explain_shifts(ledger: Ledger) -> Iterator[Diagnosis]:
    shifted = ledger.with_fate("shifted")
    sizes = Counter(
        (each.rows[0].time - each.true_time, each.punch.offset, ledger.history.zone.offset_at(each.punch.made))
        for each in shifted
    )
    for (error, believed, office), count in sizes.most_common(1):
        who = "Every punch is" if count == len(shifted) else f"{count} punches are"
        size = f"{who} {spell_duration(error)} {'late' if error > 0 else 'early'}"
        if error == office - believed:
            offsets = f"{format_offset(office)} minus {format_offset(believed)}"
            yield Diagnosis("offset-applied", f"{size}, which is {offsets}: the terminal's offset was applied.")
        else:
            yield Diagnosis("shifted", f"{size}.")
