"""The known exports, and which of a table's columns holds what."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ...wire.punches import Direction, Kind, Method
from ...wire.settings import unknown

FIELDS = ("user", "time", "date", "direction", "method", "device")
_TIME_OF_DAY = re.compile(r"\d:\d\d")


@dataclass(frozen=True)
class Format:
    name: str
    columns: Mapping[str, Sequence[str | int]]  # for each field, the headings that it may have, or its place from 0
    required: Sequence[str] = ("user", "time")
    kind: Kind = "zkteco"
    is_report: bool = True  # made by software, which may have sorted it; otherwise it is the terminal's own log


ATTLOG = Format("ZKTeco attlog.dat", {"user": [0], "time": [1], "direction": [3], "method": [4]}, is_report=False)
USB_LOG = Format(
    "GLG, AGL or ALOG file",
    {
        "user": ["EnNo"],
        "time": ["DateTime"],
        "direction": ["In/Out", "INOUT", "IOMd"],
        "method": ["VM", "Mode"],
        "device": ["TMNo", "Mchn"],
    },
    is_report=False,
)
_IVMS = Format(
    "iVMS-4200 report",
    {"user": ["Person ID"], "time": ["Time"], "direction": ["Attendance Status"], "device": ["Attendance Check Point"]},
    kind="hikvision",
)
_BIOTIME = Format(
    "BioTime report",
    {
        "user": ["Employee ID"],
        "time": ["Time", "Punch Time"],
        "date": ["Date"],
        "direction": ["Punch State"],
        "method": ["Verification Method", "Verify Type"],
        "device": ["Serial Number", "Device SN", "Device Name"],
    },
)
_DESKTOP = Format(
    "ZKTeco desktop report",
    {
        "user": ["No."],
        "time": ["Date/Time"],
        "direction": ["Status"],
        "method": ["VerifyCode"],
        "device": ["Location ID"],
    },
)
WITH_HEADINGS = (USB_LOG, _IVMS, _BIOTIME, _DESKTOP)


def parse_columns(text: str) -> Format:
    """A mapping such as `user=Badge,time=4`."""
    columns: dict[str, list[str | int]] = {}
    for part in re.split(r",(?=[^,=]*=)", text):
        field, _, column = (each.strip() for each in part.partition("="))
        if field not in FIELDS:
            raise ValueError(unknown("field", field, FIELDS))
        if not column or field in columns or re.fullmatch("0+", column):
            raise ValueError(f"give {field} one heading, or one column number counted from 1")
        columns[field] = [int(column) - 1 if re.fullmatch("[0-9]{1,4}", column) else column]
    if not {"user", "time"} <= columns.keys():
        raise ValueError("both user and time are needed, as in user=Badge,time=Clocked")
    return Format("table", columns, required=list(columns))


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", text).casefold())


class Layout(NamedTuple):
    format: Format
    places: dict[str, int]  # a negative place counts from the right
    headings: list[str]

    def pick(self, cells: list[str]) -> dict[str, str]:
        if self.format is USB_LOG:
            cells = self._aligned(cells)
        return {field: cells[at] if -len(cells) <= at < len(cells) else "" for field, at in self.places.items()}

    def _aligned(self, cells: list[str]) -> list[str]:
        """With as many cells between the time and its end of the row as the headings have."""
        place = self.places["time"]
        found = next((at for at in reversed(range(len(cells))) if _TIME_OF_DAY.search(cells[at])), None)
        if found is None:
            return cells
        return (cells + [""] * -place)[: found - place] if place < 0 else cells[max(0, found - place) :]


def layout_under(format: Format, headings: list[str]) -> Layout | None:
    """None if these are not the format's headings."""
    names = [_plain(heading) for heading in headings]
    if format is USB_LOG:
        names = [name for name in names if name]
    places = {}
    for field, columns in format.columns.items():
        for column in reversed(columns):
            if isinstance(column, int) or _plain(column) in names:
                places[field] = column if isinstance(column, int) else names.index(_plain(column))
    if not places.keys() >= set(format.required):
        return None
    if format is USB_LOG:  # the tabs around the name differ between the heading and the rows
        name = next((at for at, each in enumerate(names) if each.startswith("name")), places["user"])
        places = {field: at - len(names) if at > name else at for field, at in places.items()}
    return Layout(format, places, headings)


_DIRECTIONS: dict[Direction, str] = {
    "in": "0 3 4 i s in c/in checkin clockin dutyon breakin overtimein otin entry",
    "out": "1 2 5 o e out c/out checkout clockout dutyoff breakout overtimeout otout exit",
    "none": "255 none undefined unknown",
}
_METHODS: dict[Method, str] = {"finger": "finger|fp", "face": "face", "card": "card|cd|rf", "password": "pass|pwd|pin"}
_VERIFY_MODES: dict[str, Method] = {"0": "password", "2": "card", "3": "password", "4": "card", "15": "face"}


@lru_cache(maxsize=256)
def direction_of(text: str) -> Direction | None:
    """None for a word that is not known."""
    word = _plain(text).removesuffix(".0").rstrip(".") or "none"
    return next((direction for direction, words in _DIRECTIONS.items() if word in words.split()), None)


@lru_cache(maxsize=256)
def method_of(text: str, has_zkteco_codes: bool) -> Method:
    if has_zkteco_codes:
        return _VERIFY_MODES.get(text.removesuffix(".0"), "finger")
    return next((method for method, start in _METHODS.items() if re.match(start, _plain(text))), "finger")
