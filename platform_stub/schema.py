"""The platform's database. Wall times and Unix times are both stored as seconds."""

from ..runtime.database import Schema

SCHEMA = Schema(
    "platform database",
    0x50425046,
    [
        """
        CREATE TABLE site (id INTEGER PRIMARY KEY CHECK (id = 1), created INTEGER NOT NULL, heartbeat INTEGER);
        CREATE TABLE terminals (
            serial TEXT PRIMARY KEY, added INTEGER NOT NULL, watermark INTEGER, error TEXT, clock_error INTEGER);
        CREATE TABLE punches (
            id INTEGER PRIMARY KEY, terminal TEXT NOT NULL, user TEXT NOT NULL, time INTEGER NOT NULL,
            direction TEXT NOT NULL, path TEXT NOT NULL, trans_id TEXT, received REAL NOT NULL);
        CREATE INDEX punches_by_time ON punches (terminal, time, user);
        CREATE TABLE commands (id INTEGER PRIMARY KEY, command TEXT NOT NULL, done INTEGER NOT NULL DEFAULT 0);
        CREATE INDEX commands_open ON commands (id) WHERE NOT done;
        CREATE TABLE alerts (
            id INTEGER PRIMARY KEY, at REAL NOT NULL, code TEXT NOT NULL, terminal TEXT, text TEXT NOT NULL,
            once TEXT UNIQUE)
        """
    ],
)
