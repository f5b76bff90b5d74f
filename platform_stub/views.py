"""What an operator can read."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from aiohttp import web

from ..timebase.moments import Instant, date_of, format_wall
from ..timebase.zones import format_offset
from ..wire.settings import unknown
from .day_book import stored_hours
from .errors import Invalid, NotFound
from .photos import media_type

if TYPE_CHECKING:
    from .service import Platform

Query = Mapping[str, str]
Row = dict[str, Any]
_PUNCHES = "punches LEFT JOIN photos ON punch = id"
_PHOTO = "picture IS NOT NULL AS photo, skipped AS photo_skipped"
_FILTERS = {"after": "id > ?", "terminal": "terminal = ?", "user": "user = ?", "employee": "employee = ?"}


def _allow(query: Query, *names: str) -> None:
    for name in query:
        if name not in names:
            raise Invalid(unknown("parameter", name, names))
        if not query[name].isprintable():
            raise Invalid(f"{name}: holds characters that cannot be printed")


def _number(query: Query, name: str) -> int:
    text = query.get(name, "")
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise Invalid(f"{name}: expected a whole number, not {text[:40]!r}")
    return int(text)


class Views:
    def __init__(self, platform: "Platform") -> None:
        self._platform = platform
        self._zone = platform.config.zone
        self._readable: dict[str, Callable[[Any], object]] = {
            "received": self._wall,
            "at": self._wall,
            "offset": format_offset,
            "time": lambda time: time if isinstance(time, str) else format_wall(time),
            **dict.fromkeys(("parked", "photo", "polled", "pushed"), bool),
        }

    def _wall(self, instant: Instant) -> str:
        return format_wall(self._zone.wall(instant))

    def _list(self, query: Query, columns: str, source: str, where: str, *filters: str) -> list[Row]:
        """Rows in the order of their arrival."""
        _allow(query, "after", "limit", *filters)
        given = {name: _number(query, name) if name in ("after", "limit") else query[name] for name in query}
        limit = given.pop("limit", -1)
        conditions = " AND ".join([where, *(_FILTERS[name] for name in given)])
        sql = f"SELECT id, {columns} FROM {source} WHERE {conditions} ORDER BY id LIMIT ?"
        names = ["id", *(column.split()[-1] for column in columns.split(", "))]
        readable = self._readable
        return [
            {name: readable[name](value) if name in readable else value for name, value in zip(names, row, strict=True)}
            for row in self._platform.database.query(sql, *given.values(), limit)
        ]

    def _from_terminals(self, query: Query, where: str) -> list[Row]:
        columns = (
            "terminal, user, time, direction, employee, employee IS NULL AS parked,"
            f" polled, trans_id IS NOT NULL AS pushed, trans_id, {_PHOTO}, received"
        )
        return self._list(query, columns, _PUNCHES, where, "terminal", "user", "employee")

    def punches(self, query: Query) -> list[Row]:
        return self._from_terminals(query, "terminal IS NOT NULL")

    def parked(self, query: Query) -> list[Row]:
        return self._from_terminals(query, "employee IS NULL")

    def events(self, query: Query) -> list[Row]:
        columns = f"employee, time, offset, direction, source, 'Approved' AS status, terminal, {_PHOTO}"
        return self._list(query, columns, _PUNCHES, "employee IS NOT NULL", "terminal", "employee")

    def aside(self, query: Query) -> list[Row]:
        columns = "terminal, trans_id, user, time, reason, received"
        return self._list(query, columns, "records", "shelf = 'aside'", "terminal", "user")

    def audit(self, query: Query) -> list[Row]:
        columns = "terminal, event, action, user, admin, time, received"
        rows = self._list(query, columns, "records", "shelf = 'audit'", "terminal", "user")
        resolve = self._platform.directory.resolve
        return [row | {"employee": resolve(row["terminal"], row["user"]) if row["user"] else None} for row in rows]

    def alerts(self, query: Query) -> list[Row]:
        return self._list(query, "at, code, terminal, text", "alerts", "1", "terminal")

    def days(self, query: Query) -> list[Row]:
        _allow(query, "employee")
        return [
            {
                "employee": day.employee,
                "date": date_of(day.day),
                "first": format_wall(day.first),
                "last": format_wall(day.last),
                "seconds": int(self._zone.instant(day.last) - self._zone.instant(day.first)),
                "punches": day.punches,
                "open": day.punches % 2 == 1,
            }
            for day in self._platform.day_book.days(query.get("employee"))
        ]

    def employees(self, query: Query) -> list[Row]:
        _allow(query)
        rows = self._platform.database.query("SELECT code, hours FROM employees ORDER BY code")
        return [{"code": code, **stored_hours(hours).model_dump()} for code, hours in rows]

    def mappings(self, query: Query) -> list[Row]:
        _allow(query)
        rows = self._platform.database.query("SELECT user, employee, terminal FROM mappings ORDER BY user, terminal")
        return [{"user": user, "employee": employee, "terminal": serial or None} for user, employee, serial in rows]

    def terminals(self, query: Query) -> list[Row]:
        _allow(query)
        return [terminal._asdict() for terminal in self._platform.health.terminals()]

    def health(self, query: Query) -> Row:
        health, heartbeat = self._platform.health, self._platform.site.last_heartbeat()
        return {
            "connector": "up" if health.connector_is_up() else "stopped",
            "last_heartbeat": heartbeat and self._wall(heartbeat),
            "terminals": self.terminals(query),
            "problems": [problem._asdict() for problem in health.problems()],
        }

    def photo(self, query: Query) -> web.Response:
        _allow(query, "id")
        picture = self._platform.database.value("SELECT picture FROM photos WHERE punch = ?", _number(query, "id"))
        if picture is None:
            raise NotFound(f"punch {query['id']} has no photo")
        return web.Response(body=picture, content_type=media_type(picture))
