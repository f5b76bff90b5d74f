"""Takes punches in."""

from ..runtime.database import Database
from ..timebase.clock import Clock
from ..timebase.moments import DAY, Wall, parse_wall
from ..timebase.zones import Zone
from ..wire import platform_api as api

DRIFT_LIMIT = DAY


class Ingest:
    def __init__(self, database: Database, clock: Clock, zone: Zone) -> None:
        self.database = database
        self.clock = clock
        self.zone = zone

    def drift_refusal(self, time: Wall, *, realtime: bool) -> api.Outcome | None:
        ahead = self.zone.instant(time) - self.clock.now()
        if ahead > DRIFT_LIMIT:
            return "future"
        return "too-old" if realtime and ahead < -DRIFT_LIMIT else None

    def take_polled(self, batch: api.PunchBatch) -> list[api.Outcome]:
        realtime = batch.mode == "realtime"
        with self.database.transaction():
            return [
                self.drift_refusal(punch.time, realtime=realtime) or self._store(punch, "poll", None)
                for punch in batch.punches
            ]

    def take_pushed(self, batch: api.TimeLogBatch) -> list[api.Outcome]:
        with self.database.transaction():
            return [self._take_log(log) for log in batch.logs]

    def _take_log(self, log: api.TimeLog) -> api.Outcome:
        try:
            punch = api.Punch(terminal=log.terminal, user=log.user, time=parse_wall(log.time), direction=log.direction)
        except ValueError:
            return "aside"
        if log.event != "punch" or self.drift_refusal(punch.time, realtime=False):
            return "aside"
        return self._store(punch, "push", log.trans_id)

    def _store(self, punch: api.Punch, path: str, trans_id: str | None) -> api.Outcome:
        key = (punch.terminal, punch.time, punch.user, trans_id)
        if self.database.query(
            "SELECT 1 FROM punches WHERE (terminal, time, user) = (?, ?, ?) AND trans_id IS ?", *key
        ):
            return "repeat"
        self.database.write(
            "INSERT INTO punches (terminal, time, user, trans_id, direction, path, received)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *key,
            punch.direction,
            path,
            self.clock.now(),
        )
        return "stored"
