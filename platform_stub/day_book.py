"""The stored day records, and the queue of those that must be built again."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ..runtime.database import Database
from ..timebase.clock import Alarm
from ..timebase.moments import DAY, Wall, midnight
from ..wire.hours import Hours
from .days.rules import DayRules, Night, Stamp, by_date

_SLICE = 500  # days rebuilt in one transaction


class DayRecord(NamedTuple):
    employee: str
    day: Wall
    punches: int
    first: Wall
    last: Wall


class _Handed(NamedTuple):
    """What a date gives to the day before. Punches are only ever added, so these two identify them."""

    punches: int = 0
    last: Wall | None = None


@lru_cache(maxsize=1024)
def stored_hours(text: str | None) -> Hours:
    return Hours.model_validate_json(text or "{}")


class DayBook:
    def __init__(self, database: Database, rules: DayRules, worker: Alarm) -> None:
        self._database = database
        self._rules = rules
        self._worker = worker

    def queue(self, punches: Iterable[tuple[str, Wall]]) -> None:
        """Takes an employee and a time for each day to rebuild."""
        if days := sorted({(employee, midnight(time)) for employee, time in punches}):
            with self._database.transaction() as connection:
                connection.executemany("INSERT OR IGNORE INTO rebuilds VALUES (?, ?)", days)
            self._worker.ring()

    def queue_yesterday(self, employee: str, today: Wall) -> None:
        self.queue([(employee, today - DAY)])

    def queue_everyone(self, day: Wall) -> None:
        codes = self._database.query(
            "SELECT code FROM employees"
            " WHERE EXISTS (SELECT 1 FROM punches WHERE employee = code AND time >= ? AND time < ?)",
            *(day, day + 2 * DAY),
        )
        self.queue((code, day) for (code,) in codes)

    def _next(self) -> list[tuple[str, Wall]]:
        return self._database.query("SELECT employee, day FROM rebuilds ORDER BY employee, day LIMIT 1")

    def work(self) -> int:
        """Works off a slice of the queue. Returns a measure of the effort, which is 0 if the queue was empty."""
        if not self._next():
            return 0
        effort = 0
        with self._database.transaction() as connection:
            for _, (job,) in zip(range(_SLICE), iter(self._next, []), strict=False):
                connection.execute("DELETE FROM rebuilds WHERE (employee, day) = (?, ?)", job)
                effort += 1 + self._rebuild(*job)
        return effort

    def _rebuild(self, employee: str, day: Wall) -> int:
        """Returns how many punches it read."""
        database, before, after = self._database, day - DAY, day + DAY
        hours = stored_hours(database.value("SELECT hours FROM employees WHERE code = ?", employee))
        span = employee, before, after + DAY
        punches = database.query(
            "SELECT time, direction FROM punches WHERE employee = ? AND time >= ? AND time < ?", *span
        )
        rows = database.query(
            "SELECT day, handed, handed_last FROM days WHERE employee = ? AND day >= ? AND day < ?", *span
        )
        dates = by_date(map(Stamp._make, punches))
        known = dict.fromkeys((before, day, after), _Handed()) | {date: _Handed(*rest) for date, *rest in rows}

        def hand_back(date: Wall, yesterday: list[Stamp]) -> _Handed:
            count = self._rules.handed_back(Night(date, yesterday, dates[date], hours))
            return _Handed(count, dates[date][count - 1].time if count else None)

        given = hand_back(day, dates[before][known[before].punches :])
        own = dates[day][given.punches :]
        taken = hand_back(after, own)
        record = own + dates[after][: taken.punches]
        ends = (record[0].time, record[-1].time) if record else (None, None)
        database.write("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?)", employee, day, len(record), *ends, *given)
        if given != known[day]:
            self.queue_yesterday(employee, day)
        if taken != known[after]:
            self.queue([(employee, after)])
        return len(punches)

    def days(self, employee: str | None = None) -> list[DayRecord]:
        """Up to date: whatever waits in the queue is rebuilt first."""
        while self.work():
            pass
        rows = self._database.query(
            "SELECT employee, day, punches, first, last FROM days"
            " WHERE punches AND employee = coalesce(?, employee) ORDER BY employee, day",
            employee,
        )
        return list(map(DayRecord._make, rows))
