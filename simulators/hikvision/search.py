"""`/ISAPI/AccessControl/AcsEvent`: searching the log."""

from typing import TYPE_CHECKING, Any

from ...timebase.moments import Wall
from ...wire.errors import WireError
from ...wire.hikvision.events import HIGHEST_SERIAL
from ...wire.hikvision.status import BAD_JSON_CONTENT, Refusal, field_of, number_of
from ...wire.hikvision.times import parse_time
from .calls import Call, Paging, Reply, json_reply
from .clock import own_digits
from .index import Filter, Matches, Span
from .rows import card_of, search_row

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

_FOREVER = 1 << 40
_SEARCHES_KEPT = 8


def _bound(device: "Hikvision", conditions: dict[str, Any], name: str, default: int) -> Wall:
    text, firmware = field_of(conditions, name, str, None), device.firmware
    if text is None:
        return Wall(default)
    try:
        digits, offset = parse_time(text)
    except WireError:
        raise Refusal(BAD_JSON_CONTENT, name) from None
    is_bare, is_zulu = offset is None, text.endswith("Z")
    if " " in text or (is_bare and firmware.bare_bounds == "reject") or (is_zulu and firmware.z_bounds == "reject"):
        raise Refusal(BAD_JSON_CONTENT, name)
    return digits if offset is None else own_digits(device, digits, offset)


def _span(device: "Hikvision", conditions: dict[str, Any]) -> Span:
    start, end = _bound(device, conditions, "startTime", -_FOREVER), _bound(device, conditions, "endTime", _FOREVER)
    first = number_of(conditions, "beginSerialNo", 1, HIGHEST_SERIAL, 1)
    last = number_of(
        conditions, "endSerialNo", 1, HIGHEST_SERIAL, ... if "beginSerialNo" in conditions else HIGHEST_SERIAL
    )
    return Span(first, last, start, end - int(device.firmware.end_bound == "exclusive"))


def _users(device: "Hikvision", conditions: dict[str, Any]) -> frozenset[str] | None:
    user, name, card = (field_of(conditions, key, str, "") for key in ("employeeNoString", "name", "cardNo"))
    if not (name or card):
        return frozenset([user]) if user else None
    return frozenset(
        person.id
        for person in device.terminal.users.values()
        if user in ("", person.id) and name in ("", person.name) and card in ("", card_of(person.id))
    )


def _matches(device: "Hikvision", conditions: dict[str, Any]) -> Matches:
    major, minor = number_of(conditions, "major", 0, 5), number_of(conditions, "minor", 0, 0xFFFF)
    return device.index.find(Filter(major, minor, _users(device, conditions)), _span(device, conditions))


def _as_at_first_page(device: "Hikvision", paging: Paging, matches: Matches) -> Matches:
    kept = device.searches
    earlier = kept.pop(paging.search_id, None)
    kept[paging.search_id] = earlier if earlier and paging.position else matches.frozen()
    if len(kept) > _SEARCHES_KEPT:
        del kept[next(iter(kept))]
    return kept[paging.search_id]


def search(device: "Hikvision", call: Call) -> Reply:
    conditions, firmware = call.json("AcsEventCond"), device.firmware
    paging = Paging.of(conditions, firmware.search_id_max, firmware.page_cap)
    reverse, pictures = (
        field_of(conditions, "timeReverseOrder", bool, False),
        field_of(conditions, "picEnable", bool, True),
    )
    matches = _matches(device, conditions)
    if firmware.paging == "frozen":
        matches = _as_at_first_page(device, paging, matches)
    records = matches.page(paging.position, paging.size, reverse=reverse)
    device.terminal.witness.transferred(len(records))
    total = len(matches.places) if records else 0
    answer: dict[str, object] = {
        "searchID": paging.search_id,
        "totalMatches": total,
        "responseStatusStrg": paging.outcome(len(records), total),
        "numOfMatches": len(records),
    }
    if records:
        answer["InfoList"] = [search_row(device, record, pictures=pictures) for record in records]
    if device.last_page is None or device.last_page[0] != answer:  # most polls get the page that the last one got
        device.last_page = answer, json_reply("AcsEvent", answer)
    return device.last_page[1]


def count(device: "Hikvision", call: Call) -> Reply:
    matches = _matches(device, call.json("AcsEventTotalNumCond"))
    return json_reply("AcsEventTotalNum", {"totalNum": len(matches.places)})
