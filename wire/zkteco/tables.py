"""The tables that bulk reads carry: the attendance log and the users."""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from ..errors import WireError
from ..punches import Direction, Method
from .layouts import COUNTS, RECORDS, TIME_LAST_RECORD, USERS, Flat

NO_STATE = 255
STATES: dict[Direction, int] = {"in": 0, "out": 1, "none": NO_STATE}
DIRECTIONS: dict[int, Direction] = {0: "in", 1: "out", 2: "out", 3: "in", 4: "in", 5: "out", NO_STATE: "none"}
VERIFY_MODES: dict[Method, int] = {"password": 0, "finger": 1, "card": 2, "face": 15}

RECORD_LAYOUTS = {size: Flat(layout) for size, layout in RECORDS.items()}
TIME_LAST_LAYOUT = Flat(TIME_LAST_RECORD)
USER_LAYOUTS = {size: Flat(layout) for size, layout in USERS.items()}
COUNTS_LAYOUT = Flat(COUNTS)
_COUNTS_IN_USE = itemgetter(*map(COUNTS_LAYOUT.names.index, ("users", "records", "record_capacity")))

# Who (text, a user id as a number, or a slot in the user table), the packed time, and the state.
Row = tuple[bytes | int, int, int]


class Counts(NamedTuple):
    users: int
    records: int
    capacity: int


class UserRow(NamedTuple):
    number: int
    user: str
    name: str


def decode_counts(data: bytes) -> Counts:
    if len(data) < COUNTS_LAYOUT.codec.size:
        raise WireError(f"the counts are {len(data)} bytes long, not 80 or more")
    return Counts(*_COUNTS_IN_USE(COUNTS_LAYOUT.codec.unpack_from(data)))


def text_of(field: bytes | int) -> str:
    return field.partition(b"\0")[0].decode(errors="replace") if isinstance(field, bytes) else str(field)


def encode_table(records: Iterable[bytes]) -> bytes:
    body = b"".join(records)
    return len(body).to_bytes(4, "little") + body


def table_body(table: bytes) -> bytes:
    if len(table) < 4 or int.from_bytes(table[:4], "little") != len(table) - 4:
        raise WireError(f"a table of {len(table)} bytes does not match the length that it states")
    return table[4:]


def layout_for(body: bytes, count: int, layouts: dict[int, Flat]) -> Flat:
    """Nothing on the wire states a record's width: it follows from the table's size and the count."""
    if count <= 0 or len(body) % count or len(body) // count not in layouts:
        raise WireError(f"{len(body)} bytes are not {count} records of any known size")
    return layouts[len(body) // count]


def decode_rows(body: bytes, layout: Flat) -> list[Row]:
    if len(body) % layout.codec.size:
        raise WireError(f"{len(body)} bytes are not whole records of {layout.codec.size}")
    who = "user" if "user" in layout.names else "number"
    return list(map(itemgetter(*map(layout.names.index, (who, "time", "state"))), layout.codec.iter_unpack(body)))


def decode_users(body: bytes, count: int) -> list[UserRow]:
    if not body:
        return []
    layout = layout_for(body, count, USER_LAYOUTS)
    pick = itemgetter(*map(layout.names.index, ("number", "user", "name")))
    rows = map(pick, layout.codec.iter_unpack(body))
    return [UserRow(number, text_of(user), text_of(name)) for number, user, name in rows]
