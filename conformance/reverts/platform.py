"""Reverts of the platform's rules."""

from collections.abc import Iterable

from ...platform_stub.directory import Directory
from ...platform_stub.errors import Invalid, NotFound
from ...platform_stub.ingest import NO_ID, Arrival, Ingest
from ...platform_stub.sweep import Sweep
from ...timebase.moments import Instant, Wall
from ...wire.platform_api import Outcome, TimeLog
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


@reverts("dedupe-resend")
class StoresEveryResend(Ingest):
    def is_resend(self, arrival: Arrival) -> bool:
        return False


@reverts("dedupe-with-time")
class GoesByTheIdAlone(Ingest):
    def is_resend(self, arrival: Arrival) -> bool:
        if arrival.trans_id == NO_ID:
            return super().is_resend(arrival)
        sql = "SELECT 1 FROM punches WHERE (terminal, trans_id) = (?, ?) LIMIT 1"
        return bool(self.database.query(sql, arrival.terminal, arrival.trans_id))


@reverts("dedupe-across-paths")
class KeepsPathsApart(Ingest):
    def twin_from_other_path(self, arrival: Arrival) -> int | None:
        return None


@reverts("unclaimed-drains")
class RefusesUnknownTerminals(Ingest):
    def hear_from(self, terminal: str) -> None:
        if not self.directory.is_claimed(terminal):
            raise NotFound(f"no terminal has the serial {terminal!r}")
        super().hear_from(terminal)


@reverts("park-unmapped")
class DropsUnknownUsers(Ingest):
    def park(self, row: int) -> Outcome:
        self.database.write("DELETE FROM punches WHERE id = ?", row)
        return "stored"


@reverts("replay-on-mapping")
class LeavesPunchesParked(Directory):
    def replay(self, users: Iterable[str]) -> int:
        return 0


@reverts("photo-never-blocks")
class RefusesBadPhotos(Ingest):
    def skip_photo(self, row: int, reason: str) -> None:
        raise Invalid(f"photo: {reason}")


@reverts("admin-audit")
class ForgetsAdministration(Ingest):
    def audit(self, log: TimeLog) -> Outcome:
        return "stored"


@reverts("push-backlog")
class DiscardsOldPushes(Ingest):
    def take_pushed_punch(self, log: TimeLog, time: Wall) -> Outcome:
        return self.drift_refusal(time, realtime=True) or super().take_pushed_punch(log, time)


@reverts("no-poison-record")
class RefusesInvalidRecords(Ingest):
    def keep_aside(self, log: TimeLog, reason: str) -> Outcome:
        raise Invalid(reason)
