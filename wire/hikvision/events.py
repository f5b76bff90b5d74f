"""Event codes, and events as a client receives them."""

from contextlib import suppress
from typing import Any, NamedTuple

from ...timebase.moments import Wall
from ..errors import WireError
from ..punches import Direction, Method
from .documents import load_json
from .times import parse_screen_time

ACCESS = 5  # the major of everything that happens at the door
HIGHEST_SERIAL = 3_000_000_000
LONGEST_USER = 32


def code_of(major: int, minor: int) -> int:
    return major << 16 | minor


def major_and_minor(code: int) -> tuple[int, int]:
    return divmod(code, 1 << 16)


ACCEPTED_BY: dict[Method, int] = {"card": 1, "finger": 38, "face": 75, "password": 181}
ACCEPTED = frozenset(
    {*ACCEPTED_BY.values(), 2, 40, 43, 46, 54, 57, 60, 63, 66, 69, 72, 77, 101, 105, 153, 156, 159, 190}
)
NO_PERMISSION, FACE_FAILED = code_of(ACCESS, 6), code_of(ACCESS, 76)
UNLOCKED, LOCKED, EXIT_BUTTON = code_of(ACCESS, 21), code_of(ACCESS, 22), code_of(ACCESS, 23)
REMOTE_RESTART, TIME_SET, NTP_SYNC = code_of(3, 123), code_of(3, 1028), code_of(3, 1029)
TAMPER = code_of(1, 1028)
START_UP = (code_of(2, 1024), code_of(2, 39), code_of(2, 1031))

STATUS_OF: dict[Direction, str] = {"in": "checkIn", "out": "checkOut", "none": "undefined"}
_DIRECTIONS: dict[str, Direction] = {
    **dict.fromkeys(("checkin", "breakin", "overtimein"), "in"),
    **dict.fromkeys(("checkout", "breakout", "overtimeout"), "out"),
}


class Event(NamedTuple):
    serial: int
    major: int
    minor: int
    digits: Wall | None  # None if its time or its user cannot be understood
    label: int | None
    user: str
    direction: Direction

    @property
    def key(self) -> str:
        """Names the event in a search and in a push alike. Serials start again after a wipe."""
        return f"{self.serial} {self.digits}"

    @property
    def is_punch(self) -> bool:
        return self.major == ACCESS and self.minor in ACCEPTED and bool(self.user)


def event_from(fields: dict[str, Any], serial: object, major: object, minor: object, time: object) -> Event:
    """Searches and notifications name these four differently, and the rest alike."""
    if not (type(serial) is int and type(major) is int and type(minor) is int):
        raise WireError("an event lacks its serial, major or minor number")
    digits, label = None, None
    user = str(fields.get("employeeNoString") or fields.get("employeeNo") or "")
    if len(user) > LONGEST_USER or not user.isprintable():
        user = ascii(user)[:LONGEST_USER]
    else:
        with suppress(WireError):  # one bad row must not hide its neighbours
            digits, label = parse_screen_time(str(time))
    direction = _DIRECTIONS.get(str(fields.get("attendanceStatus")).lower(), "none")
    return Event(serial, major, minor, digits, label, user, direction)


class Page(NamedTuple):
    events: list[Event]
    total: int
    more: bool


def decode_page(body: bytes) -> Page:
    found = load_json(body).get("AcsEvent")
    if not isinstance(found, dict) or found.get("responseStatusStrg") not in ("OK", "MORE", "NO MATCH"):
        raise WireError("the answer is not a page of events")
    rows, total = found.get("InfoList", []), found.get("totalMatches", 0)
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows) and type(total) is int):
        raise WireError("the page of events is malformed")
    if len(rows) != found.get("numOfMatches", 0):
        raise WireError(f"the page holds {len(rows)} events, which is not the number that it states")
    events = [event_from(row, row.get("serialNo"), row.get("major"), row.get("minor"), row.get("time")) for row in rows]
    return Page(events, total, found["responseStatusStrg"] == "MORE")
