"""Employees, mappings and claimed terminals, and the replay of punches that were parked for lack of them."""

from collections.abc import Collection, Iterable

from ..runtime.database import Database
from ..wire.operator_api import Employee, Mapping
from .day_book import DayBook
from .errors import NotFound

_EVERY_TERMINAL = ""


class Directory:
    def __init__(self, database: Database, day_book: DayBook) -> None:
        self.database = database
        self._day_book = day_book

    def is_claimed(self, terminal: str) -> bool:
        return bool(self.database.value("SELECT claimed FROM terminals WHERE serial = ?", terminal))

    def is_employee(self, code: str) -> bool:
        return bool(self.database.query("SELECT 1 FROM employees WHERE code = ?", code))

    def require_employee(self, code: str) -> None:
        if not self.is_employee(code):
            raise NotFound(f"no employee has the code {code!r}")

    def owner(self, terminal: str, user: str) -> str | None:
        """The employee whose attendance a punch becomes. None if it must be parked."""
        return self.resolve(terminal, user) if self.is_claimed(terminal) else None

    def resolve(self, terminal: str, user: str) -> str | None:
        """By mapping, then by employee code, then by a suffix that only one code has."""
        mapped: str | None = self.database.value(
            "SELECT employee FROM mappings WHERE user = ? AND terminal IN (?, ?) ORDER BY terminal DESC",
            *(user, terminal, _EVERY_TERMINAL),
        )
        if mapped:
            return mapped
        codes = self.codes_ending_in(user)
        return codes[0] if len(codes) == 1 or user in codes else None

    def codes_ending_in(self, user: str) -> list[str]:
        """Two at most. A code that equals `user` comes first."""
        rows = self.database.query(
            "SELECT code FROM employees WHERE backwards >= ? ORDER BY backwards LIMIT 2", user[::-1]
        )
        return [code for (code,) in rows if code.endswith(user)]

    def put_employees(self, employees: Collection[Employee]) -> int:
        """Adds or replaces. Like the next two, it returns how many parked punches that released."""
        with self.database.transaction() as connection:
            for employee in employees:
                code, hours = employee.code, None
                if employee.roster or employee.night_shift:
                    hours = employee.model_dump_json(exclude={"code"})
                if self.database.query("SELECT 1 FROM employees WHERE code = ? AND hours IS NOT ?", code, hours):
                    self._day_book.queue(
                        self.database.query("SELECT employee, time FROM punches WHERE employee = ?", code)
                    )
                connection.execute("REPLACE INTO employees VALUES (?, ?, ?)", (code, code[::-1], hours))
            return self.replay({each.code[start:]: None for each in employees for start in range(len(each.code))})

    def put_mappings(self, mappings: Collection[Mapping]) -> int:
        with self.database.transaction() as connection:
            for mapping in mappings:
                self.require_employee(mapping.employee)
                row = mapping.user, mapping.terminal or _EVERY_TERMINAL, mapping.employee
                connection.execute("REPLACE INTO mappings VALUES (?, ?, ?)", row)
            return self.replay(dict.fromkeys(mapping.user for mapping in mappings))

    def claim(self, serials: Collection[str]) -> int:
        with self.database.transaction() as connection:
            connection.executemany(
                "INSERT INTO terminals (serial, claimed) VALUES (?, 1) ON CONFLICT DO UPDATE SET claimed = 1",
                [(serial,) for serial in serials],
            )
            claimed = set(serials)
            parked = self.database.query("SELECT DISTINCT terminal, user FROM punches WHERE employee IS NULL")
            return sum(self._release(terminal, user) for terminal, user in parked if terminal in claimed)

    def replay(self, users: Iterable[str]) -> int:
        sql = "SELECT DISTINCT terminal FROM punches WHERE employee IS NULL AND user = ?"
        return sum(self._release(terminal, user) for user in users for (terminal,) in self.database.query(sql, user))

    def _release(self, terminal: str, user: str) -> int:
        employee = self.owner(terminal, user)
        if employee is None:
            return 0
        released = self.database.query(
            "UPDATE punches SET employee = ? WHERE employee IS NULL AND (user, terminal) = (?, ?) RETURNING time",
            *(employee, user, terminal),
        )
        self._day_book.queue((employee, time) for (time,) in released)
        return len(released)
