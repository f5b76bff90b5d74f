"""Reads the punches that a program delivers in a format of its own."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ...scenarios.yaml_file import Mistake, mistakes_at
from ...stage.history import Row
from ...stage.stage import Stage
from ...timebase.moments import Instant, Wall, from_datetime
from .messages import Punch
from .target_file import PunchFormat

ROW_LIMIT = 2_000_000
_WORD = re.compile(rb"\w+")
_PER_SECOND = {"unix": 1, "unix_ms": 1000}


class Unreadable(Exception):
    """Something that is meant as a punch cannot be read as one, so the ledger would be incomplete."""


def pick(record: Any, path: str, *, null: Any = None) -> Any:
    """None if there is no such field, and `null` if it is there but empty."""
    if isinstance(record, Mapping) and path in record:
        return null if record[path] is None else record[path]
    first, _, rest = path.partition(".")
    return pick(record.get(first), rest, null=null) if rest and isinstance(record, Mapping) else None


def parse_json(data: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


class Deliveries:
    def __init__(self, stage: Stage, format: PunchFormat, *, merges: bool) -> None:
        """With `merges`, a repeated delivery adds no row."""
        self._stage = stage
        self._format = format
        self._merges = merges
        self._rows: dict[object, Row] = {}
        self._user_key = json.dumps(format.user.rpartition(".")[2]).encode()
        self._users = {word for user in stage.script.users() for word in _WORD.findall(user.encode())}
        self._names = {
            alias: station.unit.name
            for aliases in (
                lambda station: station.address and station.address.host,
                lambda station: station.address and str(station.address),
                lambda station: station.unit.serial,
                lambda station: station.unit.name,
            )
            for station in stage.stations.values()
            if (alias := aliases(station))  # type: ignore[no-untyped-call]
        }
        self.other_lines = 0
        self.first_other = ""
        self.may_hide_punches = False  # another line names a user, so it may be a punch in some other format

    @property
    def rows(self) -> list[Row]:
        return list(self._rows.values())

    def add_line(self, line: bytes) -> None:
        """A line that has no user field is the program's own logging."""
        if self._user_key in line and line.lstrip(b"\xef\xbb\xbf").startswith((b"{", b"[{")):
            record = parse_json(line)
            if record is None:
                raise Unreadable(f"{line[:200].decode(errors='replace')!r} is not JSON; print one punch to a line")
            nobody = None if pick(record, self._format.time) is None else ""
            if isinstance(record, list) or pick(record, self._format.user, null=nobody) is not None:
                self.add_all(record)
                return
        self.other_lines += 1
        self.may_hide_punches = self.may_hide_punches or not self._users.isdisjoint(_WORD.findall(line))
        self.first_other = self.first_other or line[:200].decode(errors="replace")

    def add_all(self, records: Any, shared: Any = None) -> None:
        """One record or a list. `shared` has the fields that a batch gives once for all its punches."""
        for record in records if isinstance(records, list) else [records]:
            try:
                with mistakes_at():
                    punch = self._punch(record, shared)
                    row = Row(self._terminal(punch.terminal), punch.user, self._wall(punch.time), punch.direction)
            except Mistake as mistake:
                field = f"the field {getattr(self._format, str(mistake.place[0]))!r}: " if mistake.place else ""
                raise Unreadable(f"in {json.dumps(record)[:200]}, {field}{mistake}") from None
            if self._merges:
                self._rows.setdefault((*row[:3], punch.push_id), row._replace(received=self._stage.world.now()))
            else:
                self._rows[len(self._rows)] = row
        if len(self._rows) > ROW_LIMIT:
            raise Unreadable(f"it is over the limit of {ROW_LIMIT:,} different punches")

    def _punch(self, record: Any, shared: Any) -> Punch:
        fields = {
            name: value
            for source in (shared, record)
            for name in Punch.model_fields
            if (value := pick(source, getattr(self._format, name))) is not None
        }
        if pick(record, self._format.user, null="") == "":  # a door event, delivered as a punch by nobody
            fields.setdefault("user", "")
        if "direction" in fields:
            word = str(fields["direction"]).lower()
            words = {key.lower(): direction for key, direction in self._format.directions.items()}
            fields["direction"] = words.get(word, word or "none")
        return Punch.model_validate(fields)

    def _terminal(self, given: str | None) -> str:
        stations = self._stage.stations
        if given is None and len(stations) == 1:
            return next(iter(stations))
        if given is None:
            raise Mistake(("terminal",), "it is needed when there are several terminals")
        return self._names.get(given, given)

    def _wall(self, text: str) -> Wall:
        office, style = self._stage.history.zone, self._format.time_format
        try:
            if style in _PER_SECOND:
                return office.wall(Instant(float(text) / _PER_SECOND[style]))
            moment = datetime.fromisoformat(text) if style == "iso" else datetime.strptime(text, style)
            if moment.tzinfo:
                return office.wall(Instant(moment.timestamp()))
            wall = from_datetime(moment)
            return office.wall(self._format.zone.instant(wall)) if self._format.zone else wall
        except (ValueError, OverflowError, OSError):
            raise Mistake(("time",), f"{text[:60]!r} does not fit the time format {style!r}") from None
