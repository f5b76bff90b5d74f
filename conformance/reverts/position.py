"""Reverts of the rules about the reading position."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...connector.interpreter import Interpreter
from ...connector.poller import Poller
from ...connector.position import Position, Tracker
from ...connector.readers.reader import LogSize
from ...connector.spool import ReadPunch, Spool
from ...connector.uplink import Uplink
from ...timebase.moments import Instant, Wall
from . import reverts


@reverts("drop-future")
class NothingIsFuture(Interpreter):
    def is_future(self, time: Wall, now: Instant) -> bool:
        return False


@reverts("clamp-on-write")
class WritesUnclamped(Tracker):
    def clamp(self, watermark: Wall, now: Wall) -> Wall:
        return watermark


@reverts("clamp-first-read")
class StartsAtTheScreen(Tracker):
    def first_watermark(self, screen: Wall, now: Wall) -> Wall:
        return screen


@reverts("clamp-on-read")
class TrustsItsDisk(Tracker):
    def is_poisoned(self, position: Position, now: Wall) -> bool:
        return False


@reverts("rewind-not-clear")
class Clears(Tracker):
    def reset(self, position: Position, issued: Wall, seconds: int | None) -> Position:
        return Position(issued)  # where a first read would start


@reverts("rewind-limit")
class RewindsWithoutLimit(Tracker):
    def rewind_span(self, asked: int) -> int:
        return asked


@reverts("old-as-history")
class SendsAllAsRealtime(Uplink):
    def is_history(self, time: Wall, now: Wall) -> bool:
        return False


@reverts("backfill")
class BackfillsFromTheWatermark(Tracker):
    def backfill_start(self, position: Position, day: Wall) -> Wall:
        return max(day, position.watermark or day)


@reverts("count-skip")
class AlwaysTransfers(Tracker):
    def count_unchanged(self, position: Position, size: LogSize) -> bool:
        return False


@reverts("rewind-forgets-count")
class RemembersTheCount(Tracker):
    def rewind(self, position: Position, to: Wall) -> Position:
        return replace(super().rewind(position, to), count=position.count)


@reverts("handover")
class IgnoresTheOlderAgent(Tracker):
    def take_over(self, position: Position, handover: Wall, now: Wall) -> Position:
        return position


@reverts("same-second")
class StartsASecondLater(Tracker):
    def window_start(self, watermark: Wall) -> Wall:
        return watermark + 1


@reverts("clock-went-back")
class BelievesClocksOnlyAdvance(Tracker):
    def step_back(self, before: Wall, screen: Wall, elapsed: float) -> int:
        return 0


@reverts("record-mark")
class GoesByTimeAlone(Tracker):
    def mark_of(self, position: Position) -> str | None:
        return None


@reverts("count-is-not-proof")
class TrustsTheCount(Tracker):
    def count_is_trusted(self, size: LogSize, since_poll: float, since_read: float) -> bool:
        return True


@reverts("no-ghosts")
class DropsInsteadOfKeeping(Spool):
    def keep_aside(self, ids: Iterable[int]) -> None:
        self.forget(ids)


@reverts("spool-then-advance")
class AdvancesFirst(Spool):
    def save(self, terminal: str, punches: Sequence[ReadPunch], position: Position) -> None:
        self.put_position(terminal, position)
        self.put_punches(terminal, punches)


@reverts("first-read-from-install")
class StartsAtTheFirstRead(Tracker):
    def since_install(self, watermark: Wall, added: Wall, late_by: float) -> Wall:
        return watermark


@reverts("read-without-platform")
class WaitsForThePlatform(Poller):
    def may_read(self, now: Instant | None) -> bool:
        return now is not None
