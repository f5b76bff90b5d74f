"""People and their punches, from a scenario or from a platform's database."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from sqlite3 import DatabaseError

from ...platform_stub.day_book import stored_hours
from ...platform_stub.days.rules import Stamp
from ...platform_stub.schema import SCHEMA
from ...runtime.database import UnusableDatabase, connect
from ...scenarios.script import Script
from ...wire.hours import Hours
from .comparison import Person

_SQLITE = b"SQLite format 3\0"


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def from_database(path: Path) -> list[Person]:
    """Parked punches are nobody's, and are left out."""
    people: dict[str, Person] = {}
    with closing(connect(path, SCHEMA, read_only=True)) as connection:
        try:
            for code, hours, time, direction in connection.execute(
                "SELECT code, hours, time, direction FROM employees JOIN punches ON employee = code ORDER BY code"
            ):
                people.setdefault(code, Person(code, stored_hours(hours))).stamps.append(Stamp(time, direction))
        except DatabaseError as error:
            raise UnusableDatabase(f"cannot read {path}: {error}") from None
    return list(people.values())


def _punches(script: Script) -> Iterator[tuple[str | None, Stamp]]:
    owners = dict(script.employee_of)
    for _, action, step in script.cues:
        if action == "map":
            owners |= {id: step.employee or step.user for id in script.wire_ids(step.user) if not owners.get(id)}
    for unit in script.units.values():
        for past in unit.history:
            if not past.garbled:
                yield owners.get(past.user, past.user), Stamp(past.made or past.stamp, past.direction)
    for at, action, step in script.cues:
        if action in ("punch", "phone_punch"):
            code = owners.get(step.user, step.user) if action == "punch" else step.employee
            yield code, Stamp(script.scenario.zone.wall(script.start + at), step.direction)


def from_script(script: Script) -> list[Person]:
    """The punches that the scenario describes, at their true times. It is not played, so no fault touches them."""
    people: dict[str, Person] = {}
    employees, no_hours = script.scenario.employees, Hours()
    for code, stamp in _punches(script):
        if code is not None:
            people.setdefault(code, Person(code, employees.get(code, no_hours))).stamps.append(stamp)
    return sorted(people.values(), key=lambda person: person.code)
