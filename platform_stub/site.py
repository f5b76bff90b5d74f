"""The connector as the platform knows it: heartbeats, commands and alerts."""

from typing import NamedTuple

from ..runtime.database import Database
from ..timebase.clock import Clock
from ..timebase.moments import Instant
from ..timebase.zones import Zone
from ..wire import platform_api as api


class Alert(NamedTuple):
    at: Instant
    code: str
    terminal: str | None
    text: str


class Site:
    def __init__(self, database: Database, clock: Clock, zone: Zone) -> None:
        self._database = database
        self._clock = clock
        self._zone = zone
        if not database.query("SELECT 1 FROM site"):
            database.write("INSERT INTO site (id, created) VALUES (1, ?)", int(float(clock.now())))

    def last_heartbeat(self) -> Instant | None:
        last: Instant | None = self._database.value("SELECT heartbeat FROM site")
        return last

    def heartbeat(self, beat: api.Heartbeat) -> api.Orders:
        with self._database.transaction() as connection:
            # A terminal that is new in this heartbeat was added some time after the one before it.
            connection.executemany(
                "INSERT INTO terminals (serial, added, watermark, error)"
                " VALUES (?, (SELECT coalesce(heartbeat, created) FROM site), ?, ?) ON CONFLICT DO UPDATE"
                " SET watermark = excluded.watermark, error = excluded.error, added = coalesce(added, excluded.added)",
                [(each.serial, each.watermark, each.error) for each in beat.terminals],
            )
            connection.execute("UPDATE site SET heartbeat = ?", (int(float(self._clock.now())),))
            for number in beat.done:
                # As text, since the number may be too large for SQLite.
                connection.execute("UPDATE commands SET done = 1 WHERE id = ?", (str(number),))
            for notice in beat.notices:
                self.alert(notice.code, notice.terminal, notice.text, once=f"{notice.id} {notice.text}")
        added = self._database.query("SELECT serial, added FROM terminals WHERE added IS NOT NULL")
        return api.Orders(commands=self.open_commands(), added=dict(added))

    def order(self, command: api.Command) -> api.Command:
        command = command.model_copy(update={"issued": self._zone.wall(self._clock.now())})
        row = self._database.write("INSERT INTO commands (command) VALUES (?)", command.model_dump_json()).lastrowid
        return command.model_copy(update={"id": row})

    def open_commands(self) -> list[api.Command]:
        rows = self._database.query("SELECT id, command FROM commands WHERE NOT done ORDER BY id")
        return [api.Command.model_validate_json(text).model_copy(update={"id": row}) for row, text in rows]

    def alert(self, code: str, terminal: str | None, text: str, *, once: str) -> None:
        """An alert whose `once` was seen before is not raised again."""
        self._database.write(
            "INSERT OR IGNORE INTO alerts (at, code, terminal, text, once) VALUES (?, ?, ?, ?, ?)",
            *(self._clock.now(), code, terminal, text, f"{code} {terminal} {once}"),
        )

    def alerts(self) -> list[Alert]:
        return list(map(Alert._make, self._database.query("SELECT at, code, terminal, text FROM alerts ORDER BY id")))
