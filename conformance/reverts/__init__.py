"""Takes fixes out again. A revert is a subclass that overrides one method; several combine by inheritance."""

import pkgutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import cast

from ...runtime.parts import Part, Parts, standard_parts
from ..fixes import FIXES, expand

_REVERTS: dict[str, list[type]] = defaultdict(list)


def reverts(fix: str) -> Callable[[Part], Part]:
    def register(subclass: Part) -> Part:
        _REVERTS[FIXES[fix].id].append(subclass)
        return subclass

    return register


@cache
def all_reverts() -> dict[str, list[type]]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return dict(_REVERTS)


@cache
def _combined(subclasses: tuple[type, ...]) -> type:
    return subclasses[0] if len(subclasses) == 1 else type(subclasses[0].__name__, subclasses, {})


def parts_without(names: Iterable[str]) -> Parts:
    fixes = sorted(expand(names))
    if not fixes:
        return standard_parts
    chosen: dict[type, tuple[type, ...]] = defaultdict(tuple)
    for fix in fixes:
        for subclass in all_reverts()[fix]:
            chosen[subclass.__bases__[0]] += (subclass,)

    def parts(standard: Part, /) -> Part:
        return cast(Part, _combined(chosen[standard])) if standard in chosen else standard

    return parts
