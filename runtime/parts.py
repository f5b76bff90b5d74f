"""How a daemon chooses its classes, so that one can be swapped for a subclass without flags or patching."""

from typing import Protocol, TypeVar

Part = TypeVar("Part", bound=type)


class Parts(Protocol):
    def __call__(self, standard: Part, /) -> Part: ...


def standard_parts(standard: Part, /) -> Part:
    return standard
