"""The platform's database. Wall times and Unix times are both stored as seconds."""

from ..runtime.database import Schema

# terminals: `added` is set once a heartbeat has named the terminal, and `heard` is when it last pushed anything.
# punches: one with no `employee` is parked, and one with no `terminal` is from another source. `trans_id` is NULL
#   until the punch has been pushed, and empty if the terminal gives no ids.
# days: `handed` counts the day's first punches that belong to the day before; `handed_last` is the last of them.
SCHEMA = Schema(
    "platform database",
    0x50425046,
    [
        """
        CREATE TABLE site (id INTEGER PRIMARY KEY CHECK (id = 1), created INTEGER NOT NULL, heartbeat INTEGER);
        CREATE TABLE terminals (
            serial TEXT PRIMARY KEY, claimed INTEGER NOT NULL DEFAULT 0, added INTEGER, heard REAL,
            watermark INTEGER, error TEXT) WITHOUT ROWID;
        CREATE TABLE employees (code TEXT PRIMARY KEY, backwards TEXT NOT NULL, hours TEXT) WITHOUT ROWID;
        CREATE INDEX employees_by_suffix ON employees (backwards);
        CREATE TABLE mappings (
            user TEXT, terminal TEXT, employee TEXT NOT NULL, PRIMARY KEY (user, terminal)) WITHOUT ROWID;
        CREATE TABLE punches (
            id INTEGER PRIMARY KEY, terminal TEXT, user TEXT, time INTEGER NOT NULL, offset INTEGER NOT NULL,
            direction TEXT NOT NULL, source TEXT NOT NULL, polled INTEGER NOT NULL, trans_id TEXT, employee TEXT,
            received REAL NOT NULL);
        CREATE INDEX punches_by_terminal ON punches (terminal, user, time, trans_id);
        CREATE INDEX punches_by_employee ON punches (employee, time, direction) WHERE employee IS NOT NULL;
        CREATE INDEX punches_parked ON punches (user, terminal) WHERE employee IS NULL;
        CREATE TABLE photos (punch INTEGER PRIMARY KEY, picture BLOB, skipped TEXT);
        CREATE TABLE records (
            id INTEGER PRIMARY KEY, shelf TEXT NOT NULL, terminal TEXT NOT NULL, trans_id TEXT NOT NULL,
            time TEXT NOT NULL, user TEXT NOT NULL, event TEXT NOT NULL, action TEXT NOT NULL, admin TEXT NOT NULL,
            reason TEXT, received REAL NOT NULL, UNIQUE (shelf, terminal, trans_id, time, user, event, action));
        CREATE TABLE days (
            employee TEXT, day INTEGER, punches INTEGER NOT NULL, first INTEGER, last INTEGER,
            handed INTEGER NOT NULL, handed_last INTEGER, PRIMARY KEY (employee, day)) WITHOUT ROWID;
        CREATE TABLE rebuilds (employee TEXT, day INTEGER, PRIMARY KEY (employee, day)) WITHOUT ROWID;
        CREATE TABLE commands (id INTEGER PRIMARY KEY, command TEXT NOT NULL, done INTEGER NOT NULL DEFAULT 0);
        CREATE INDEX commands_open ON commands (id) WHERE NOT done;
        CREATE TABLE alerts (
            id INTEGER PRIMARY KEY, at REAL NOT NULL, code TEXT NOT NULL, terminal TEXT, text TEXT NOT NULL,
            once TEXT UNIQUE)
        """
    ],
)
