"""Reads an export's rows, and accounts for every line that does not become one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ...timebase.moments import HOUR, Wall, instant_at, wall_of
from ...timebase.zones import Zone, format_offset
from ...wire.punches import Direction, Method
from .dates import Day, Order, Spelling, meanings, settle_order, spelling_of
from .formats import ATTLOG, USB_LOG, WITH_HEADINGS, Format, Layout, direction_of, layout_under, method_of
from .tables import SEPARATORS, Line, Refusal, delimited, html_table, is_html, text_lines

ROW_LIMIT = 200_000
_TOP = 60  # lines in which the table must begin
_FILLER = "90"
_ID = re.compile(r"""'?(?:="(.*)"|(\d+)\.0+|(.*))""", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:\.0)?")
_NO_ID = re.compile(r"-*|#[A-Z/0]+[!?]|#?n/a|nan|null|none", re.IGNORECASE)  # what spreadsheets put in an empty cell
_GROUPED_ID = re.compile(r"[1-9]\d{0,2}(?:[,. '\u2019]\d{3})+")
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    user: str
    stamp: Wall
    direction: Direction = "none"
    method: Method = "finger"
    device: str = ""
    garbled: bool = False  # its date does not exist, and `stamp` has the 28th in its place


@dataclass
class Export:
    format: Format
    rows: list[Row] = field(default_factory=list)
    left_out: dict[int, str] = field(default_factory=dict)  # why, by line
    remarks: list[str] = field(default_factory=list)


class _Entry(NamedTuple):
    line: int
    user: str
    time: Spelling
    cells: dict[str, str]
    ends_with_time: bool


def read_export(source: bytes, zone: Zone, mapping: Format | None = None, order: Order | None = None) -> Export:
    """Raises Refusal."""
    layout, table = _find_table(text_lines(source), mapping)
    export = Export(layout.format)
    entries = list(_entries(table, layout, export))
    if _ends_cut_off(entries):
        export.left_out[entries.pop().line] = "its time is cut off"
    first_lines: dict[str, int] = {}
    for entry in entries:
        first_lines.setdefault(entry.time.date, entry.line)
    order = order or settle_order(first_lines)
    for entry in entries:
        try:
            export.rows.append(_row(entry, layout.format, zone, order))
        except ValueError as error:
            export.left_out[entry.line] = str(error)
    export.remarks += _doubts(entries, export.rows, zone)
    return export


def _find_table(lines: list[str], mapping: Format | None) -> tuple[Layout, Iterable[Line]]:
    page = html_table(lines) if is_html(lines) else None
    count = len(lines) if page is None else len(page)
    if count > ROW_LIMIT + _TOP:
        raise Refusal(f"over the limit of {ROW_LIMIT:,} rows; keep the part that matters")
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    tops = {"": page[:_TOP]} if page is not None else {s: list(delimited(lines[: first + _TOP], s)) for s in SEPARATORS}
    for format in [mapping] if mapping else [*WITH_HEADINGS, ATTLOG]:
        for separator, top in tops.items():
            if layout := _layout_in(top, format):
                return layout, delimited(lines, separator) if page is None else page
    widest = max(chain(*tops.values()), key=lambda line: len(line.cells), default=None)
    if widest is None:
        raise Refusal("the file is empty" if page is None else "the page holds no table")
    found = ", ".join(repr(cell[:30]) for cell in widest.cells[:20])
    if mapping:
        raise Refusal(f"no row fits --columns; the columns here are {found}", widest.number)
    raise Refusal(
        f"this is no export that is known; say which of the columns {found} hold what, by heading or by number,"
        " as in --columns user=1,time=3",
        widest.number,
    )


def _layout_in(top: list[Line], format: Format) -> Layout | None:
    by_number = layout_under(format, [])
    if by_number is None:
        return next(filter(None, (layout_under(format, line.cells) for line in top)), None)
    for _, cells in top:
        if format is ATTLOG and _is_words(cells) and sum(map(bool, cells)) > 3:
            return None  # headings that we do not know, so the first column may be anything
        is_shaped = format is not ATTLOG or (len(cells) > 4 and all(map(_NUMBER.fullmatch, cells[2:5])))
        if is_shaped and _is_readable(cells, by_number):
            return by_number
    return None


def _is_words(cells: list[str]) -> bool:
    return not any(re.search(r"\d\d|^\d", cell) for cell in cells)


def _is_readable(cells: list[str], layout: Layout) -> bool:
    try:
        _entry(0, cells, layout)
    except ValueError:
        return False
    return True


def _entries(table: Iterable[Line], layout: Layout, export: Export) -> Iterator[_Entry]:
    has_begun = False
    for number, cells in table:
        if layout.headings and not has_begun:
            has_begun = layout_under(layout.format, cells) is not None
            if not has_begun and _is_readable(cells, layout):
                export.left_out[number] = "it stands above the headings"
            continue
        try:
            yield _entry(number, cells, layout)
            has_begun = True
        except ValueError as error:
            if not has_begun and _is_words(cells):
                export.remarks.append(f"line {number}: taken for a title or headings")
            elif not (
                layout.headings and layout_under(layout.format, cells)
            ):  # they come again where files were joined
                export.left_out[number] = str(error)


def _entry(number: int, cells: list[str], layout: Layout) -> _Entry:
    picked = layout.pick(cells)
    if layout.format is ATTLOG and picked["direction"] == picked["method"] == _FILLER:
        raise ValueError(f"it is filler, with state and verify mode {_FILLER}")
    time = spelling_of(f"{picked.get('date', '')} {picked['time']}".strip())
    user = _user(picked["user"], layout.format is USB_LOG)
    return _Entry(number, user, time, picked, ends_with_time=cells[-1] == picked["time"])


@lru_cache(maxsize=16384)
def _user(text: str, is_zero_padded: bool) -> str:
    """Spreadsheets dress an id up as '007, ="007", 7.0 or 1,207."""
    text = unicodedata.normalize("NFKC", text)
    match = _ID.fullmatch(re.sub(r"\D", "", text) if _GROUPED_ID.fullmatch(text) else text)
    user = match[match.lastindex or 0].strip() if match else ""
    if _NO_ID.fullmatch(user):
        raise ValueError("it has no user id")
    if "\ufffd" in user or not user.isprintable():
        raise ValueError(f"the user id {user[:40]!r} is damaged, or the file is neither UTF-8 nor UTF-16")
    if _ROUNDED_ID.fullmatch(user):
        raise ValueError(f"a spreadsheet has rounded the user id to {user[:40]}")
    return user.lstrip("0") or "0" if is_zero_padded and user.isdigit() else user


def _ends_cut_off(entries: list[_Entry]) -> bool:
    """08:57:04 PM that is cut short would still pass for a time."""
    if len(entries) < 2 or not entries[-1].ends_with_time:
        return False
    return all(entries[-1].time.parts < entry.time.parts for entry in entries[:-1])


@lru_cache(maxsize=16384)
def _midnight(day: Day) -> tuple[Wall, bool]:
    if not 1970 <= day.year <= 2099:
        raise ValueError(f"the year {day.year} is not from 1970 to 2099")
    try:
        return wall_of(*day), False
    except ValueError:
        return wall_of(day.year, day.month, 28), True


def _row(entry: _Entry, format: Format, zone: Zone, order: Order | None) -> Row:
    line, user, time, cells, _ = entry
    days = meanings(time.date)
    if not (day := days.get(None) or days.get(order)):
        raise ValueError(f"{time.date!r} is no date with the {order} first")
    midnight, garbled = _midnight(day)
    stamp = midnight + time.seconds
    if time.offset == 0:
        stamp = zone.wall(instant_at(stamp, 0))
    direction = direction_of(cells.get("direction", "")) or "none"
    method = method_of(cells.get("method", ""), format is ATTLOG)
    return Row(line, user, stamp, direction, method, cells.get("device", ""), garbled)


def _doubts(entries: list[_Entry], rows: list[Row], zone: Zone) -> Iterator[str]:
    states = Counter(entry.cells.get("direction", "") for entry in entries)
    if strange := [repr(state[:30]) for state in states if direction_of(state) is None]:
        yield f"states that mean neither in nor out became no direction: {', '.join(strange[:8])}"
    if any(entry.time.lost_its_half for entry in entries) and all(entry.time.seconds < 13 * HOUR for entry in entries):
        yield "AM and PM are garbled and no hour is past 12, so afternoon punches may be 12 h early"
    offsets = {entry.line: entry.time.offset for entry in entries if entry.time.offset is not None}
    if 0 in offsets.values():
        yield f"times in UTC were converted to {zone}"
    for row in rows:
        if (offset := offsets.get(row.line)) and offset != zone.offset_at(instant_at(row.stamp, offset)):
            yield (
                f"line {row.line}: the offset {format_offset(offset)} is not the office's; the digits are taken as what"
                " the screen showed"
            )
            break
