"""Takes punches in."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from ..runtime.database import Database
from ..timebase.clock import Clock
from ..timebase.moments import DAY, EARLIEST, LATEST, Wall, format_wall, parse_wall
from ..wire import platform_api as api
from ..wire.operator_api import Event
from ..wire.punches import Direction
from .config import PlatformConfig
from .day_book import DayBook
from .directory import Directory
from .errors import Invalid
from .photos import decode_photo

DRIFT_LIMIT = DAY
NO_ID = ""  # the `trans_id` of a punch from a terminal that pushes none
_TEXT_LIMIT = 128


class Arrival(NamedTuple):
    terminal: str
    user: str
    time: Wall
    trans_id: str | None  # None if it was polled
    direction: Direction
    offset: int | None


class Ingest:
    def __init__(
        self, database: Database, clock: Clock, config: PlatformConfig, directory: Directory, day_book: DayBook
    ) -> None:
        self.database = database
        self.clock = clock
        self.zone = config.zone
        self.directory = directory
        self._photo_limit = config.photo_limit
        self._day_book = day_book
        self._touched: list[tuple[str, Wall]] = []
        self._owner = directory.owner

    @contextmanager
    def _batch(self) -> Iterator[None]:
        """The punches, and the rebuilds that they call for, are stored together or not at all."""
        self._touched = []
        self._owner = cache(self.directory.owner)  # which cannot change within a batch
        with self.database.transaction():
            yield
            self._day_book.queue(self._touched)

    def drift_refusal(self, time: Wall, *, realtime: bool) -> api.Outcome | None:
        ahead = self.zone.instant(time) - self.clock.now()
        if ahead > DRIFT_LIMIT:
            return "future"
        return "too-old" if realtime and ahead < -DRIFT_LIMIT else None

    def take_polled(self, batch: api.PunchBatch) -> list[api.Outcome]:
        realtime = batch.mode == "realtime"
        with self._batch():
            return [
                self.drift_refusal(punch.time, realtime=realtime) or self._take_polled(punch) for punch in batch.punches
            ]

    def _take_polled(self, punch: api.Punch) -> api.Outcome:
        arrival = Arrival(punch.terminal, punch.user, punch.time, None, punch.direction, punch.offset)
        if self.database.query(
            "SELECT 1 FROM punches WHERE (terminal, user, time) = (?, ?, ?) AND polled LIMIT 1", *arrival[:3]
        ):
            return "repeat"
        return self._keep(arrival)[1]

    def take_pushed(self, batch: api.TimeLogBatch) -> list[api.Outcome]:
        with self._batch():
            for terminal in dict.fromkeys(log.terminal for log in batch.logs):
                self.hear_from(terminal)
            return [self._take_log(log) for log in batch.logs]

    def hear_from(self, terminal: str) -> None:
        """An unknown serial is recorded as unclaimed."""
        self.database.write(
            "INSERT INTO terminals (serial, heard) VALUES (?, ?) ON CONFLICT DO UPDATE SET heard = excluded.heard",
            *(terminal, self.clock.now()),
        )

    def _take_log(self, log: api.TimeLog) -> api.Outcome:
        if log.event == "keepalive":
            return "stored"
        if log.event != "punch":
            return self.audit(log)
        try:
            time = self._valid_time(log)
        except ValueError as error:
            return self.keep_aside(log, str(error))
        return self.take_pushed_punch(log, time)

    def _valid_time(self, log: api.TimeLog) -> Wall:
        """Raises ValueError, with the reason, for a record that cannot be attendance."""
        if not 0 < len(log.user) <= _TEXT_LIMIT or len(log.trans_id or "") > _TEXT_LIMIT:
            raise ValueError(f"no user, or a user or id of over {_TEXT_LIMIT} characters")
        time = parse_wall(log.time[:_TEXT_LIMIT])
        if not EARLIEST <= time < LATEST:
            raise ValueError("dated outside the years 1970 to 2199")
        if self.drift_refusal(time, realtime=False):
            raise ValueError("dated over 24 h ahead")
        return time

    def take_pushed_punch(self, log: api.TimeLog, time: Wall) -> api.Outcome:
        """However old it is: it has waited in the terminal's queue, and will not be offered again."""
        arrival = Arrival(log.terminal, log.user, time, log.trans_id or NO_ID, log.direction, log.offset)
        if self.is_resend(arrival):
            return "repeat"
        row, outcome = self._keep(arrival)
        if log.photo:
            try:
                picture = decode_photo(log.photo, self._photo_limit)
            except ValueError as error:
                self.skip_photo(row, str(error))
            else:
                self.database.write("REPLACE INTO photos (punch, picture) VALUES (?, ?)", row, picture)
        return outcome

    def skip_photo(self, row: int, reason: str) -> None:
        self.database.write("REPLACE INTO photos (punch, skipped) VALUES (?, ?)", row, reason)

    def is_resend(self, arrival: Arrival) -> bool:
        """The id alone will not do, since ids start again after a wipe."""
        sql = "SELECT 1 FROM punches WHERE (terminal, user, time, trans_id) = (?, ?, ?, ?)"
        return bool(self.database.query(sql, *arrival[:4]))

    def twin_from_other_path(self, arrival: Arrival) -> int | None:
        """A row for the same punch that has yet to come by this path. Each row is so matched once at most."""
        unmatched = "NOT polled" if arrival.trans_id is None else "trans_id IS NULL"
        sql = f"SELECT id FROM punches WHERE (terminal, user, time) = (?, ?, ?) AND {unmatched} LIMIT 1"
        row: int | None = self.database.value(sql, *arrival[:3])
        return row

    def _keep(self, arrival: Arrival) -> tuple[int, api.Outcome]:
        terminal, user, time, trans_id, direction, offset = arrival
        if twin := self.twin_from_other_path(arrival):
            self.database.write(
                "UPDATE punches SET polled = 1, trans_id = coalesce(trans_id, ?) WHERE id = ?", trans_id, twin
            )
            return twin, "repeat"
        employee = self._owner(terminal, user)
        if employee is None:
            self.database.write("INSERT OR IGNORE INTO terminals (serial) VALUES (?)", terminal)
        row = self._insert(employee, time, direction, "Biometric", offset, (terminal, user, trans_id is None, trans_id))
        return row, "stored" if employee else self.park(row)

    def park(self, row: int) -> api.Outcome:
        """A row with no employee stays where it is until a mapping or a claim releases it."""
        return "parked"

    def _insert(
        self,
        employee: str | None,
        time: Wall,
        direction: Direction,
        source: str,
        offset: int | None = None,
        origin: tuple[str | None, str | None, bool, str | None] = (None, None, False, None),
    ) -> int:
        if offset is None or abs(offset) >= DAY:
            offset = self.zone.offset_for(time)
        if employee:
            self._touched.append((employee, time))
        inserted = self.database.write(
            "INSERT INTO punches"
            " (employee, time, direction, source, offset, received, terminal, user, polled, trans_id)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(employee, time, direction, source, offset, self.clock.now(), *origin),
        )
        return inserted.lastrowid or 0

    def take_event(self, event: Event) -> api.Outcome:
        """A punch from another source, such as a phone."""
        time = self.zone.wall(self.clock.now()) if event.time is None else event.time
        if self.drift_refusal(time, realtime=False):
            raise Invalid(f"time: {format_wall(time)} is over 24 h ahead")
        with self._batch():
            self.directory.require_employee(event.employee)
            sql = "SELECT 1 FROM punches WHERE (employee, time, direction, source) = (?, ?, ?, ?) AND +terminal IS NULL"
            if self.database.query(sql, event.employee, time, event.direction, event.source):
                return "repeat"
            self._insert(event.employee, time, event.direction, event.source)
        return "stored"

    def audit(self, log: api.TimeLog) -> api.Outcome:
        return "stored" if self._shelve("audit", log, None) else "repeat"

    def keep_aside(self, log: api.TimeLog, reason: str) -> api.Outcome:
        self._shelve("aside", log, reason)
        return "aside"

    def _shelve(self, shelf: str, log: api.TimeLog, reason: str | None) -> bool:
        """Keeps a record that is no attendance, once. False if it was there already."""
        texts = (log.terminal, log.trans_id or NO_ID, log.time, log.user, log.event, log.action, log.admin)
        inserted = self.database.write(
            "INSERT OR IGNORE INTO records"
            " (shelf, terminal, trans_id, time, user, event, action, admin, reason, received)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(shelf, *(text[: 8 * _TEXT_LIMIT] for text in texts), reason, self.clock.now()),
        )
        return bool(inserted.rowcount)
