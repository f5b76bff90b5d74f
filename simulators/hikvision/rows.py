"""An event as a search prints it."""

import zlib
from typing import TYPE_CHECKING

from ...timebase.moments import format_wall
from ...wire.hikvision.events import STATUS_OF, major_and_minor
from ...wire.hikvision.times import format_time
from ..log import Record
from .clock import label_of
from .pictures import picture_path

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

VERIFY_MODE = "cardOrFaceOrFp"  # what the reader allows; the minor says what was used
_FACE = {"height": 0.25, "width": 0.375, "x": 0.312, "y": 0.281}


def name_of(device: "Hikvision", user: str) -> str:
    person = device.terminal.users.get(user)
    return person.name if person else ""


def card_of(user: str) -> str:
    return f"{zlib.crc32(user.encode(errors='replace')):010}"


def card_fields(record: Record) -> dict[str, object]:
    return {"cardNo": card_of(record.user)} if record.method == "card" and record.user else {}


def attendance_fields(device: "Hikvision", record: Record) -> dict[str, object]:
    return {} if device.firmware.attendance_status == "absent" else {"attendanceStatus": STATUS_OF[record.direction]}


def search_row(device: "Hikvision", record: Record, *, pictures: bool) -> dict[str, object]:
    major, minor = major_and_minor(record.code)
    has_label = device.firmware.time_format == "offset"
    time = format_time(record.stamp, label_of(device, record)) if has_label else format_wall(record.stamp)
    row: dict[str, object] = {"major": major, "minor": minor, "time": time}
    if not record.user:
        door = {"doorNo": 1} if record.event != "system" else {}
        return row | door | {"type": 0, "serialNo": record.number, "currentVerifyMode": "invalid"}
    row |= {
        **card_fields(record),
        "cardType": 1,
        "name": name_of(device, record.user),
        "cardReaderNo": 1,
        "doorNo": 1,
        "employeeNoString": record.user,
        "type": 0,
        "serialNo": record.number,
        "userType": "normal",
        "currentVerifyMode": VERIFY_MODE,
        **attendance_fields(device, record),
        "mask": "no",
    }
    if pictures and record.photo != "none":
        origin = f"{'https' if device.https else 'http'}://{device.address}"
        row |= {"pictureURL": f"{origin}{picture_path(record)}@WEB{record.number:012}", "FaceRect": _FACE}
    return row
