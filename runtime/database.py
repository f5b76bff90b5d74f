"""A versioned SQLite file whose commits are on disk when they return."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class UnusableDatabase(Exception):
    pass


@dataclass(frozen=True)
class Schema:
    what: str
    application_id: int
    migrations: Sequence[str]  # the script at index n takes format n to format n + 1


def connect(path: Path | None, schema: Schema, *, read_only: bool = False) -> sqlite3.Connection:
    """Opens `path`, or a database in memory, and brings it up to the newest format."""
    place = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rwc'}" if path else ":memory:"
    try:
        connection = sqlite3.connect(place, uri=True, isolation_level=None)
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        is_empty = not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if connection.execute("PRAGMA application_id").fetchone()[0] != schema.application_id and (
            read_only or not is_empty
        ):
            raise UnusableDatabase(f"{path} is not a {schema.what}")
        if version > len(schema.migrations):
            raise UnusableDatabase(f"{path} is a {schema.what} of format {version}, which needs a newer Punchbench")
        if not read_only:
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
            for number, script in enumerate(schema.migrations[version:], version + 1):
                stamp = f"PRAGMA application_id = {schema.application_id}; PRAGMA user_version = {number}"
                connection.executescript(f"BEGIN; {script}; {stamp}; COMMIT")
    except sqlite3.Error as error:
        raise UnusableDatabase(f"cannot open the {schema.what} {path}: {error}") from None
    return connection


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def query(self, sql: str, *values: object) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.query(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. One opened inside another joins it. Never await inside."""
        connection = self._connection
        if connection.in_transaction:
            yield connection
            return
        connection.execute("BEGIN IMMEDIATE")
        try:
            yield connection
            self.commit()
        finally:
            connection.rollback()

    def commit(self) -> None:
        self._connection.commit()

    def write(self, sql: str, *values: object) -> sqlite3.Cursor:
        with self.transaction() as connection:
            return connection.execute(sql, values)
