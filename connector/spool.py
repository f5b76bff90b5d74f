"""The connector's memory: punches on their way, positions, and notices for the platform.

A punch is `read`, then judged once the platform's time is known: `waiting` and at last `sent`, or else `aside`.
Rows stay after that, so a record that is read again keeps its first time and its first verdict.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter

from ..runtime.database import Database, Schema
from ..timebase.moments import Instant, Wall
from ..wire.platform_api import Notice
from ..wire.punches import Direction
from .position import Position

SCHEMA = Schema(
    "connector spool",
    0x50425350,
    [
        """
        CREATE TABLE punches (
            id INTEGER PRIMARY KEY, terminal TEXT NOT NULL, user TEXT NOT NULL, key TEXT NOT NULL, time INTEGER,
            direction TEXT NOT NULL, synced REAL, maybe_history INTEGER NOT NULL, state TEXT NOT NULL DEFAULT 'read',
            UNIQUE (terminal, key, user));
        CREATE INDEX punches_read ON punches (terminal) WHERE state = 'read';
        CREATE INDEX punches_waiting ON punches (id) WHERE state = 'waiting';
        CREATE TABLE positions (terminal TEXT PRIMARY KEY, position TEXT NOT NULL);
        CREATE TABLE added (terminal TEXT PRIMARY KEY, at REAL NOT NULL);
        CREATE TABLE notices (
            id INTEGER PRIMARY KEY AUTOINCREMENT, code TEXT NOT NULL, terminal TEXT, text TEXT NOT NULL)
        """
    ],
)
_POSITION = TypeAdapter(Position)


class ReadPunch(NamedTuple):
    user: str
    key: str
    time: Wall | None
    direction: Direction
    synced: Instant | None  # the instant that it states, if NTP vouched for that
    maybe_history: bool  # from a first read that could not yet tell where to start


class WaitingPunch(NamedTuple):
    id: int
    terminal: str
    user: str
    time: Wall
    direction: Direction


class Spool:
    def __init__(self, database: Database) -> None:
        self.database = database

    def position(self, terminal: str) -> Position:
        stored = self.database.value("SELECT position FROM positions WHERE terminal = ?", terminal)
        return _POSITION.validate_json(stored) if stored else Position()

    def put_position(self, terminal: str, position: Position) -> None:
        self.database.write("REPLACE INTO positions VALUES (?, ?)", terminal, _POSITION.dump_json(position).decode())

    def put_punches(self, terminal: str, punches: Sequence[ReadPunch]) -> None:
        with self.database.transaction() as connection:
            connection.executemany(
                "INSERT INTO punches (terminal, user, key, time, direction, synced, maybe_history)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET maybe_history = 0 WHERE maybe_history AND NOT excluded.maybe_history",
                ((terminal, *punch) for punch in punches),
            )

    def save(self, terminal: str, punches: Sequence[ReadPunch], position: Position) -> None:
        with self.database.transaction():
            self.put_punches(terminal, punches)
            self.put_position(terminal, position)

    def unjudged(self, terminal: str) -> list[tuple[int, ReadPunch]]:
        rows = self.database.query(
            "SELECT id, user, key, time, direction, synced, maybe_history FROM punches"
            " WHERE state = 'read' AND terminal = ? ORDER BY id",
            terminal,
        )
        return [(row[0], ReadPunch(*row[1:])) for row in rows]

    def synced_instant(self, terminal: str, key: str, user: str) -> Instant | None:
        """The instant that a punch may be converted by, if it has been read and NTP vouched for it."""
        synced: Instant | None = self.database.value(
            "SELECT synced FROM punches WHERE (terminal, key, user) = (?, ?, ?)", terminal, key, user
        )
        return synced

    def _update(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.database.transaction() as connection:
            connection.executemany(sql, rows)

    def queue(self, times: Iterable[tuple[Wall, int]]) -> None:
        self._update("UPDATE punches SET state = 'waiting', time = ? WHERE id = ?", times)

    def keep_aside(self, ids: Iterable[int]) -> None:
        self._update("UPDATE punches SET state = 'aside' WHERE id = ?", zip(ids))

    def forget(self, ids: Iterable[int]) -> None:
        self._update("DELETE FROM punches WHERE id = ?", zip(ids))

    def mark_sent(self, ids: Iterable[int]) -> None:
        self._update("UPDATE punches SET state = 'sent' WHERE id = ?", zip(ids))

    def send_again(self, terminal: str, since: Wall) -> None:
        self.database.write(
            "UPDATE punches SET state = 'waiting' WHERE terminal = ? AND state = 'sent' AND time >= ?", terminal, since
        )

    def waiting(self, limit: int) -> list[WaitingPunch]:
        rows = self.database.query(
            "SELECT id, terminal, user, time, direction FROM punches WHERE state = 'waiting' ORDER BY id LIMIT ?", limit
        )
        return list(map(WaitingPunch._make, rows))

    def newest_sent(self, terminal: str, before: Wall) -> Wall | None:
        newest: Wall | None = self.database.value(
            "SELECT max(time) FROM punches WHERE terminal = ? AND state = 'sent' AND time < ?", terminal, before
        )
        return newest

    def count_aside(self, terminal: str) -> int:
        return int(self.database.value("SELECT count(*) FROM punches WHERE terminal = ? AND state = 'aside'", terminal))

    def added(self) -> dict[str, Instant]:
        return dict(self.database.query("SELECT terminal, at FROM added"))

    def put_added(self, added: dict[str, Instant]) -> None:
        self._update("INSERT OR IGNORE INTO added VALUES (?, ?)", added.items())

    def add_notice(self, code: str, terminal: str | None, text: str) -> None:
        self.database.write("INSERT INTO notices (code, terminal, text) VALUES (?, ?, ?)", code, terminal, text)

    def notices(self, limit: int) -> list[Notice]:
        rows = self.database.query("SELECT id, code, terminal, text FROM notices ORDER BY id LIMIT ?", limit)
        return [Notice(id=number, code=code, terminal=terminal, text=text) for number, code, terminal, text in rows]

    def drop_notices(self, through: int) -> None:
        self.database.write("DELETE FROM notices WHERE id <= ?", through)
