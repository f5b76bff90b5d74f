"""An event as the stream and a push print it."""

from typing import TYPE_CHECKING, Any

from ...network.interface import LOOPBACK, Address
from ...wire.hikvision.events import major_and_minor
from ...wire.hikvision.notifications import ACCESS_EVENT
from ...wire.hikvision.times import format_time
from ..log import Record
from .clock import label_of, local_time
from .identity import DEVICE_NAME, mac_address
from .rows import VERIFY_MODE, attendance_fields, card_fields, name_of

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision


def _alert(device: "Hikvision", time: str, kind: str, state: str, description: str) -> dict[str, Any]:
    address = device.address or Address(LOOPBACK, device.usual_port)
    return {
        "ipAddress": address.host,
        "portNo": address.port,
        "protocol": "HTTPS" if device.https else "HTTP",
        "macAddress": mac_address(device.terminal.serial),
        "channelID": 1,
        "dateTime": time,
        "activePostCount": 1,
        "eventType": kind,
        "eventState": state,
        "eventDescription": description,
    }


def stream_heartbeat(device: "Hikvision") -> dict[str, Any]:
    return _alert(device, local_time(device), "videoloss", "inactive", "videoloss alarm")


def push_heartbeat(device: "Hikvision") -> dict[str, Any]:
    return _alert(device, local_time(device), "heartBeat", "active", "heartBeat")


def event_alert(device: "Hikvision", record: Record, previous: int, *, is_current: bool) -> dict[str, Any]:
    """`previous` is the serial of the event that was sent before this one."""
    major, minor = major_and_minor(record.code)
    event: dict[str, object] = {"deviceName": DEVICE_NAME, "majorEventType": major, "subEventType": minor}
    if record.user:
        event |= {
            **card_fields(record),
            "name": name_of(device, record.user),
            "cardReaderKind": 1,
            "cardReaderNo": 1,
            "employeeNoString": record.user,
            "serialNo": record.number,
            "userType": "normal",
            "currentVerifyMode": VERIFY_MODE,
        }
    else:
        event |= {"serialNo": record.number, "currentVerifyMode": "invalid"}
    event |= {
        "currentEvent": is_current,
        "frontSerialNo": previous,
        **attendance_fields(device, record),
        "label": "",
        "mask": "no",
        "purePwdVerifyEnable": True,
    }
    time = format_time(record.stamp, label_of(device, record))
    return _alert(device, time, ACCESS_EVENT, "active", "Access Controller Event") | {ACCESS_EVENT: event}
