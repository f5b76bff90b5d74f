"""The reader for each polled kind, imported when first asked for."""

from importlib import import_module

from ...wire.punches import Kind
from .reader import Reader


def reader_type(kind: Kind) -> type[Reader]:
    found: type[Reader] = getattr(import_module(f".{kind}", __package__), f"{kind.title()}Reader")
    return found
