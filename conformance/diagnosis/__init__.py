"""Says why a run failed, from the recorded history alone."""

from ...reports.model import Diagnosis
from ..ledger.fates import Ledger
from .extras import explain_duplicates, explain_phantoms
from .losses import explain_losses
from .shifts import explain_shifts


def diagnose(ledger: Ledger) -> list[Diagnosis]:
    return [*explain_losses(ledger), *explain_shifts(ledger), *explain_duplicates(ledger), *explain_phantoms(ledger)]
