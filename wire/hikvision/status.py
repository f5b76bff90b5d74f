"""`ResponseStatus` and `userCheck`: how a terminal says yes or no."""

from contextlib import suppress
from typing import Any, NamedTuple

from ..errors import WireError
from .documents import JSON, dump_json, dump_xml, load_json, load_xml, texts_of

_STRINGS = ("", "OK", "Device Busy", "Device Error", "Invalid Operation", "Invalid Format", "Invalid Content")


class Status(NamedTuple):
    name: str
    code: int  # its top four bits are the `statusCode`
    http: int = 400


OK = Status("ok", 0x10000000, 200)
DEVICE_BUSY = Status("deviceBusy", 0x20000004, 503)
DEVICE_ERROR = Status("deviceError", 0x30000001, 500)
NOT_SUPPORTED = Status("notSupport", 0x40000001)
NOT_FOUND = NOT_SUPPORTED._replace(http=404)
METHOD_NOT_ALLOWED = Status("methodNotAllowed", 0x40000004, 405)
NONCE_TOO_OLD = Status("invalidOperation", 0x40000006, 401)
BAD_XML_FORMAT = Status("badXmlFormat", 0x50000001)
BAD_JSON_FORMAT = Status("badJsonFormat", 0x50000002)
BAD_PARAMETERS = Status("badParameters", 0x60000001)
BAD_XML_CONTENT = Status("badXmlContent", 0x60000003)
BAD_JSON_CONTENT = Status("badJsonContent", 0x60000017)
NO_SUCH_PERSON = Status("employeeNoNotExist", 0x6000601F)
PERSON_EXISTS = Status("employeeNoAlreadyExist", 0x60006020)
TOO_MANY_PEOPLE = Status("deviceUserFull", 0x60007000)
TOO_MANY_STREAMS = Status("deployExceedMax", 0x60006018, 404)


class Refusal(WireError):
    """A request that the terminal turns down, with the field at fault."""

    def __init__(self, status: Status, field: str = "unknow") -> None:  # the terminals' own spelling
        super().__init__(f"{status.name}: {field}")
        self.status = status
        self.field = field


def encode_status(status: Status, form: str, path: str, field: str = "unknow") -> bytes:
    number = status.code >> 28
    fields = {"statusCode": number, "statusString": _STRINGS[number], "subStatusCode": status.name}
    if form != JSON:
        return dump_xml("ResponseStatus", {"requestURL": path} | fields)
    return dump_json(fields if status is OK else fields | {"errorCode": status.code, "errorMsg": field})


def encode_user_check(*, accepted: bool = False, tries_left: int | None = None, locked_for: int = 0) -> bytes:
    fields: dict[str, object] = {
        "statusValue": 200 if accepted else 401,
        "statusString": "OK" if accepted else "Unauthorized",
        "isActivated": True,
    }
    if tries_left is not None:
        lock = "lock" if locked_for else "unlock"
        fields |= {"lockStatus": lock, "unlockTime": locked_for, "retryLoginTime": tries_left}
    return dump_xml("userCheck", fields)


def status_fields(body: bytes) -> dict[str, Any]:
    """The fields of a status in either form; none if the body is something else."""
    with suppress(WireError):
        return load_json(body) if body.lstrip().startswith(b"{") else texts_of(load_xml(body))
    return {}


def field_of(fields: dict[str, Any], name: str, kind: type, default: Any = ...) -> Any:
    """A member of a JSON request. It is required unless it has a default."""
    value = fields.get(name, default)
    if type(value) is not kind and (name in fields or default is ...):
        raise Refusal(BAD_JSON_CONTENT, name)
    return value


def number_of(fields: dict[str, Any], name: str, lowest: int, highest: int, default: Any = ...) -> int:
    number: int = field_of(fields, name, int, default)
    if not lowest <= number <= highest:
        raise Refusal(BAD_JSON_CONTENT, name)
    return number
