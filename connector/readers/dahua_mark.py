"""What the Dahua reader keeps in its mark, so that it survives a restart."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from ...timebase.zones import RuleZone
from .dahua_log import Anchor
from .reader import START_OF_LOG

_ERAS_KEPT = 16


@dataclass(frozen=True, slots=True)
class Era:
    """A stretch of the log that was made under one zone."""

    last_number: int
    zone: RuleZone | None  # None under NTP, where the stamps are true instants and suit a corrected zone best


@dataclass(frozen=True, slots=True)
class Mark:
    newest: Anchor | None = None
    wall_epochs: bool = False
    eras: tuple[Era, ...] = ()

    def extended(self, newest: Anchor, zone: RuleZone | None) -> tuple[Era, ...]:
        """The eras, once the records up to `newest` have been found under `zone`."""
        earlier = self.eras[:-1] if self.eras and self.eras[-1].zone == zone else self.eras
        if earlier and earlier[-1].last_number == newest.number:
            return earlier
        return (*earlier, Era(newest.number, zone))[-_ERAS_KEPT:]

    def zone_of(self, number: int) -> RuleZone | None:
        return next((era.zone for era in self.eras if number <= era.last_number), None)

    def encode(self) -> str:
        return _MARK.dump_json(self).decode() if self.newest else START_OF_LOG

    @staticmethod
    def decode(text: str) -> "Mark":
        return Mark() if text == START_OF_LOG else _MARK.validate_json(text)


_MARK = TypeAdapter(Mark)
