"""What the frames say."""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import WireError
from ..punches import Direction, Method
from .firmware import PushTerminalFirmware
from .frames import decode_frame, encode_frame

TIME_LOG, ADMIN_LOG, ALARM, KEEP_ALIVE = "TimeLog", "AdminLog", "Alarm", "KeepAlive"
TIME_FIELDS = ("Year", "Month", "Day", "Hour", "Minute", "Second")
USER_LIMIT = 99_999_999
ADMIN_ID_OFFSET = 100_000  # where the ids of the admin log start, under `admin_ids: offset`

_STATES: dict[Direction, str] = {"in": "Duty On", "out": "Duty Off", "none": " "}
_DIRECTIONS: dict[str, Direction] = {
    **dict.fromkeys(("Duty On", "Overtime On", "In"), "in"),
    **dict.fromkeys(("Duty Off", "Overtime Off", "Out"), "out"),
}
_MODES: dict[Method, str] = {"finger": "FP", "face": "Face", "card": "Card", "password": "PWD"}
_LINE_BREAKS = {"none": "", "crlf": "\r\n", "crcrlf": "\r\r\n"}


class Message(NamedTuple):
    """A terminal's message."""

    serial: str
    event: str
    trans_id: str
    fields: dict[str, str]

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    @property
    def time(self) -> str:
        """Shaped like 2026-03-09 08:57:04, but it need be no real date."""
        return "{}-{:0>2}-{:0>2} {:0>2}:{:0>2}:{:0>2}".format(*[self.text(name) or "?" for name in TIME_FIELDS])

    @property
    def direction(self) -> Direction:
        return _DIRECTIONS.get(self.text("AttendStat"), "none")


def punch_fields(
    firmware: PushTerminalFirmware, user: str, direction: Direction, method: Method, image: str | None
) -> dict[str, object]:
    how = {"AttendStat": _STATES[direction], "VerifMode": _MODES[method]}
    fields: dict[str, object]
    if firmware.model == "A30C":
        fields = {"UserID": user, "DoorID": 1, **how, "APStat": "None", "ewi": 0}
    else:
        flags = {"flags": 33} if firmware.flags else {}
        fields = {"UserID": user, **how, "JobCode": 0, "APStat": "None", **flags, "Photo": "No"}
    return fields if image is None else fields | {"Photo": "Yes", "LogImage": image}


def encode_message(
    firmware: PushTerminalFirmware, serial: str, event: str, trans_id: int, fields: Mapping[str, object]
) -> bytes:
    model, digits = firmware.model, f"{zlib.crc32(serial.encode()):08X}-{zlib.adler32(serial.encode()):08X}"
    uid = {"DeviceUID": digits.lower() if model in ("M61", "S560") else digits}
    unit = {"TerminalID": 1, "DeviceSerialNo": serial}
    identity = unit | uid if model == "A30C" else uid | unit
    return encode_frame(
        {"TerminalType": model, **identity, "TransID": trans_id, "Event": event, **fields},
        _LINE_BREAKS[firmware.line_breaks],
        firmware.terminator,
    )


def decode_message(frame: bytes) -> Message:
    fields = decode_frame(frame)
    serial, event = fields.get("DeviceSerialNo", "").strip(), fields.get("Event", "").strip()
    if not (serial and event):
        raise WireError("a message needs a DeviceSerialNo and an Event")
    return Message(serial, event, fields.get("TransID", "").strip(), fields)


def _answer_to(event: str) -> str:
    return "KeptAlive" if event == KEEP_ALIVE else "UploadedLog"


def encode_acknowledgement(message: Message) -> bytes:
    return encode_frame({"Request": _answer_to(message.event), "TransID": message.trans_id or -1})


def acknowledges(frame: bytes, event: str, trans_id: int) -> bool:
    try:
        fields = decode_frame(frame.strip(b"\0"))
    except WireError:
        return False
    return (fields.get("Request", "").strip(), fields.get("TransID", "").strip()) == (_answer_to(event), str(trans_id))
