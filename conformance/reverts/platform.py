"""Reverts of the platform's rules."""

from ...platform_stub.ingest import Ingest
from ...platform_stub.sweep import Sweep
from ...timebase.moments import Instant, Wall
from ...wire.platform_api import Outcome
from . import reverts


@reverts("platform-drift-guard")
class TakesAnyTime(Ingest):
    def drift_refusal(self, time: Wall, *, realtime: bool) -> Outcome | None:
        return None


@reverts("sweep-future")
class OverlooksWatermarks(Sweep):
    def flag_future_watermarks(self, now: Instant) -> None:
        pass


@reverts("sweep-silent")
class OverlooksSilence(Sweep):
    def flag_silence(self, now: Instant) -> None:
        pass
