"""What the terminal says it is, and what it says it can do."""

import hashlib
from typing import TYPE_CHECKING

from ...wire.hikvision import events, status
from ...wire.hikvision.documents import XML
from ...wire.hikvision.events import LONGEST_USER
from ...wire.hikvision.status import Refusal
from .calls import Call, Reply, json_reply, xml_reply
from .clock import local_time

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

DEVICE_NAME = "Access Controller"
MOST_PEOPLE = 3000
_ACCESS_FEATURES = (
    *("UserInfo", "CardInfo", "FDLib", "UserInfoDetailDelete", "AcsEvent", "AcsEventTotalNum", "EventStorageCfg"),
    *("RemoteControlDoor", "AttendanceMode"),
)


def mac_address(serial: str) -> str:
    return "02:" + hashlib.sha256(serial.encode()).digest()[:5].hex(":")


def realm(serial: str) -> str:
    return "DS-" + hashlib.sha256(serial.encode()).hexdigest()[-8:].upper()


def device_info(device: "Hikvision", call: Call) -> Reply:
    fields = {
        "deviceName": DEVICE_NAME,
        "deviceID": 255,
        "model": "DS-K1T341AM",
        "serialNumber": device.terminal.serial,
        "macAddress": mac_address(device.terminal.serial),
        "firmwareVersion": "V3.2.30",
        "firmwareReleasedDate": "build 220210",
        "encoderVersion": "V1.0",
        "encoderReleasedDate": "build 191119",
        "deviceType": "ACS",
        "telecontrolID": 1,
        "supportBeep": False,
        "localZoneNum": 0,
        "alarmOutNum": 0,
        "electroLockNum": 1,
        "RS485Num": 1,
        "manufacturer": "hikvision",
        "OEMCode": 1,
        "marketType": 2,
    }
    return xml_reply("DeviceInfo", fields)


def device_status(device: "Hikvision", call: Call) -> Reply:
    if device.firmware.status_endpoint != "served":
        raise Refusal(status.NOT_FOUND)
    up_for = int(device.terminal.time.monotonic() - device.started)
    return xml_reply("DeviceStatus", {"currentDeviceTime": local_time(device), "deviceUpTime": up_for})


def user_check(device: "Hikvision", call: Call) -> Reply:
    return Reply(XML, status.encode_user_check(accepted=True))


def system_capabilities(device: "Hikvision", call: Call) -> Reply:
    return xml_reply("DeviceCap", {"isSupportReboot": True})


def time_capabilities(device: "Hikvision", call: Call) -> Reply:
    limits = 'min="0" max="256"'
    return xml_reply("Time", {'timeMode opt="NTP,manual"': "", f"localTime {limits}": "", f"timeZone {limits}": ""})


def access_capabilities(device: "Hikvision", call: Call) -> Reply:
    ids = {f'employeeNo min="1" max="{LONGEST_USER}"': "", 'characterType opt="any"': ""}
    features = {f"isSupport{feature}": True for feature in _ACCESS_FEATURES}
    return xml_reply("AccessControl", {**features, "EmployeeNoInfo": ids})


def _range(lowest: int, highest: int) -> dict[str, int]:
    return {"@min": lowest, "@max": highest}


def event_capabilities(device: "Hikvision", call: Call) -> Reply:
    firmware = device.firmware
    minors = sorted({*events.ACCEPTED, *range(3, 11), *range(21, 29), 37, 39, 49, 76, 80})
    conditions = {
        "searchID": _range(1, firmware.search_id_max),
        "searchResultPosition": _range(0, device.terminal.log.capacity),
        "maxResults": _range(1, firmware.page_cap),
        "major": {"@opt": "0,1,2,3,5"},
        "minorAlarm": {"@opt": "1028,1029,1035"},
        "minorException": {"@opt": "39,1024,1031"},
        "minorOperation": {"@opt": "80,112,113,121,122,123,1024,1028,1029"},
        "minorEvent": {"@opt": ",".join(map(str, minors))},
        "startTime": _range(1, 32),
        "endTime": _range(1, 32),
        "cardNo": _range(1, 20),
        "name": _range(1, 128),
        "beginSerialNo": _range(1, events.HIGHEST_SERIAL),
        "endSerialNo": _range(1, events.HIGHEST_SERIAL),
        "employeeNoString": _range(1, LONGEST_USER),
        "timeReverseOrder": "true",
    }
    return json_reply("AcsEvent", {"AcsEventCond": conditions, "InfoList": {"maxSize": firmware.page_cap}})


def people_capabilities(device: "Hikvision", call: Call) -> Reply:
    fields = {
        "supportFunction": {"@opt": "post,delete,put,get,setUp"},
        "UserInfoSearchCond": {"maxResults": _range(1, device.firmware.page_cap)},
        "maxRecordNum": MOST_PEOPLE,
    }
    return json_reply("UserInfo", fields)
