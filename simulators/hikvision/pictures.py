"""The pictures that go with events."""

from datetime import datetime
from typing import TYPE_CHECKING

from ...timebase.moments import from_datetime, to_datetime
from ...wire.hikvision.events import HIGHEST_SERIAL, major_and_minor
from ...wire.hikvision.status import NOT_FOUND, Refusal
from ...wire.pictures import jpeg
from ..log import Record
from .calls import Call, Reply
from .index import Filter, Span

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

PICTURES = "/LOCALS/pic/acsLinkCap/"
_TAKEN = f"{PICTURES}%Y%m_00/%d_%H%M%S"
_USUAL_SIZE, _HUGE_SIZE = 30_000, 2 << 20


def picture_of(record: Record) -> bytes | None:
    if record.photo == "none":
        return None
    picture = jpeg(_HUGE_SIZE if record.photo == "oversized" else _USUAL_SIZE)
    return picture[100:-100] if record.photo == "corrupt" else picture


def picture_path(record: Record) -> str:
    return f"{to_datetime(record.stamp):{_TAKEN}}_30{major_and_minor(record.code)[1]:03}_0.jpeg"


def get_picture(device: "Hikvision", call: Call) -> Reply:
    path, _, serial = call.path.partition("@WEB")
    try:
        taken = from_datetime(datetime.strptime(path.rsplit("_", 2)[0], _TAKEN))
    except ValueError:
        raise Refusal(NOT_FOUND) from None
    matches = device.index.find(Filter(), Span(1, HIGHEST_SERIAL, taken, taken))
    for record in matches.frozen().records:
        if picture_path(record) == path and serial in ("", f"{record.number:012}") and (picture := picture_of(record)):
            return Reply("image/jpeg", picture)
    raise Refusal(NOT_FOUND)
