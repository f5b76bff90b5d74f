"""`/ISAPI/AccessControl/UserInfo`: who is enrolled. Deleting a person leaves their events."""

from typing import TYPE_CHECKING, Any

from ...wire.hikvision import status
from ...wire.hikvision.events import LONGEST_USER
from ...wire.hikvision.status import Refusal, field_of
from ..terminal import User
from .calls import Call, Paging, Reply, json_reply
from .identity import MOST_PEOPLE

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

_WRITABLE: dict[str, Any] = {
    "userType": "normal",
    "closeDelayEnabled": False,
    "Valid": {
        "enable": True,
        "beginTime": "2000-01-01T00:00:00",
        "endTime": "2037-12-31T23:59:59",
        "timeType": "local",
    },
    "belongGroup": "",
    "password": "",
    "doorRight": "1",
    "RightPlan": [{"doorNo": 1, "planTemplateNo": "1"}],
    "maxOpenDoorTime": 0,
    "openDoorTime": 0,
    "roomNumber": 0,
    "floorNumber": 0,
    "localUIRight": False,
    "gender": "unknown",
}
_CREDENTIALS = {"numOfCard": 0, "numOfFP": 1, "numOfFace": 1}


def _members(given: object, usual: dict[str, Any], name: str) -> dict[str, Any]:
    """The members of `given` that `usual` also has, each of the same type. Others are ignored."""
    if not isinstance(given, dict):
        raise Refusal(status.BAD_JSON_CONTENT, name)
    members = {key: field_of(given, key, type(value)) for key, value in usual.items() if key in given}
    for key, value in members.items():
        if isinstance(value, dict):
            members[key] = usual[key] | _members(value, usual[key], key)
        elif isinstance(value, list):
            members[key] = [_members(each, usual[key][0], key) for each in value]
    return members


def _listed(fields: dict[str, Any]) -> list[str]:
    people = field_of(fields, "EmployeeNoList", list)
    return [field_of(_members(each, {"employeeNo": ""}, "EmployeeNoList"), "employeeNo", str) for each in people]


def _row(device: "Hikvision", user: User) -> dict[str, Any]:
    return {"employeeNo": user.id, "name": user.name} | _WRITABLE | device.details.get(user.number, {}) | _CREDENTIALS


def count(device: "Hikvision", call: Call) -> Reply:
    return json_reply("UserInfoCount", {"userNumber": len(device.terminal.users)})


def count_cards(device: "Hikvision", call: Call) -> Reply:
    return json_reply("CardInfoCount", {"cardNumber": 0})


def search(device: "Hikvision", call: Call) -> Reply:
    conditions = call.json("UserInfoSearchCond")
    paging = Paging.of(conditions, device.firmware.search_id_max, device.firmware.page_cap)
    wanted = set(_listed(conditions)) if "EmployeeNoList" in conditions else device.terminal.users
    part = field_of(conditions, "fuzzySearch", str, "")
    found = [
        each for each in device.terminal.users.values() if each.id in wanted and (part in each.id or part in each.name)
    ]
    page = found[paging.position : paging.position + paging.size]
    answer: dict[str, object] = {
        "searchID": paging.search_id,
        "responseStatusStrg": paging.outcome(len(page), len(found)),
        "numOfMatches": len(page),
        "totalMatches": len(found) if page else 0,
    }
    if page:
        answer["UserInfo"] = [_row(device, user) for user in page]
    return json_reply("UserInfoSearch", answer)


def put(device: "Hikvision", call: Call) -> None:
    """`Record` only adds, `Modify` only changes, and `SetUp` does either. What is left out stays as it was."""
    terminal, fields = device.terminal, call.json("UserInfo")
    id, name = field_of(fields, "employeeNo", str), field_of(fields, "name", str, None)
    details = _members(fields, _WRITABLE, "UserInfo")
    if not 1 <= len(id) <= LONGEST_USER:
        raise Refusal(status.BAD_JSON_CONTENT, "employeeNo")
    if details.get("userType", "normal") not in ("normal", "visitor", "blackList"):
        raise Refusal(status.BAD_JSON_CONTENT, "userType")
    if id in terminal.users:
        if call.path.endswith("/Record"):
            raise Refusal(status.PERSON_EXISTS, "checkUser")
    elif call.path.endswith("/Modify"):
        raise Refusal(status.NO_SUCH_PERSON, "employeeNo")
    elif len(terminal.users) >= MOST_PEOPLE:
        raise Refusal(status.TOO_MANY_PEOPLE)
    user = terminal.enrol(id)
    user.name = user.name if name is None else name
    device.details.setdefault(user.number, {}).update(details)
    terminal.put_user(user, "connector")


def _delete(device: "Hikvision", ids: list[str]) -> None:
    for id in ids:
        if user := device.terminal.users.get(id):
            device.details.pop(user.number, None)
            device.terminal.delete_user(id, "connector")


def delete(device: "Hikvision", call: Call) -> None:
    _delete(device, _listed(call.json("UserInfoDelCond")))


def delete_details(device: "Hikvision", call: Call) -> None:
    fields = call.json("UserInfoDetail")
    if fields.get("mode") not in ("all", "byEmployeeNo"):
        raise Refusal(status.BAD_JSON_CONTENT, "mode")
    _delete(device, list(device.terminal.users) if fields["mode"] == "all" else _listed(fields))


def delete_progress(device: "Hikvision", call: Call) -> Reply:
    return json_reply("UserInfoDetailDeleteProcess", {"status": "success"})
