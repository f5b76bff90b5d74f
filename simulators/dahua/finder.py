"""Searches of the log and of the user table: `recordFinder.cgi`."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from ...wire.dahua import cgi
from ...wire.dahua.records import LOG_TABLE, USER_TABLE, USUAL_COUNT, encode_page, encode_row
from .calls import Call, Routes

Match = TypeVar("Match")
_FAR = 10**18


def _page(call: Call, stretches: Iterable[Sequence[Match]]) -> tuple[list[Match], int | None]:
    """The matches that were asked for, and the total if the firmware tells it."""
    firmware, query = call.device.firmware, call.query
    count = min(cgi.number(query, "count", USUAL_COUNT), firmware.row_cap)
    offset = 0
    if query["action"] == "doSeekFind" or firmware.find_offset != "ignored":
        offset = cgi.number(query, "offset", None if firmware.find_offset == "required" else 0)
    page: list[Match] = []
    total = 0
    for stretch in stretches:
        skip = max(0, offset - total)
        page += stretch[skip : skip + count - len(page)]
        total += len(stretch)
    return page, total if firmware.total_count else None


def _log_places(call: Call) -> Sequence[Sequence[int]]:
    device, query = call.device, call.query
    firmware, held = device.firmware, device.terminal.log.records
    is_dropped = firmware.large_count == "unfiltered" and cgi.number(query, "count", 0) > USUAL_COUNT
    places = [range(len(held))]
    if ("StartTime" in query or "EndTime" in query) and not is_dropped:
        last = cgi.number(query, "EndTime", _FAR) - (firmware.end_bound == "exclusive")
        places = device.access_log.between(cgi.number(query, "StartTime", -_FAR), last)
    if card := query.get("condition.CardNo"):
        return [[place for place in stretch if device.access_log.card_of(held[place]) == card] for stretch in places]
    return places


def _find(call: Call) -> bytes:
    device, table = call.device, call.query.get("name")
    if table == LOG_TABLE:
        places, total = _page(call, _log_places(call))
        held = device.terminal.log.records
        rows = [encode_row(device.access_log.row(held[place])) for place in places]
        device.terminal.witness.transferred(len(rows))
    elif table == USER_TABLE:
        matches = device.users.matching(call.query.get("condition.UserID"), call.query.get("condition.CardNo"))
        users, total = _page(call, [matches])
        rows = [cgi.encode_lines(device.users.card_fields(user)).split("\r\n")[:-1] for user in users]
    else:
        raise call.unknown_table()
    return cgi.reply(encode_page(rows, total))


def _size(call: Call) -> bytes:
    terminal = call.device.terminal
    size = {LOG_TABLE: len(terminal.log.records), USER_TABLE: len(terminal.users)}.get(call.query.get("name", ""))
    if size is None:
        raise call.unknown_table()
    return cgi.reply(f"Size={size}\r\ncount={size}\r\n")


ROUTES: Routes = {
    ("recordFinder", "find"): _find,
    ("recordFinder", "doSeekFind"): _find,
    ("recordFinder", "getQuerySize"): _size,
}
