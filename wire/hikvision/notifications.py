"""Events that the terminal sends unasked: on its stream, or to a listener."""

from typing import Any, NamedTuple

from ..errors import WireError
from ..http_reply import http_reply
from ..multipart import closing, part
from .documents import JSON, XML, Fields, dump_json, dump_xml, load_json, load_xml, texts_of
from .events import Event, event_from

ACCESS_EVENT = "AccessControllerEvent"
PUSH_PATH = "/hikvision/"  # then the serial number, which no notification carries
_BOUNDARY = "MIME_boundary"
_JSON_PART = 'Content-Type: application/json; charset="UTF-8"'
_NUMBERS = ("serialNo", "majorEventType", "subEventType")

STREAM_HEAD = http_reply(
    200, ("MIME-Version: 1.0", "Connection: close", f"Content-Type: multipart/mixed; boundary={_BOUNDARY}")
)


def _named(name: str) -> str:
    return f'Content-Disposition: form-data; name="{name}"'


def _part(body: bytes, *headers: str) -> bytes:
    return part(_BOUNDARY, (*headers, f"Content-Length: {len(body)}"), body)


def stream_part(alert: Fields) -> bytes:
    """A heartbeat's part has no name."""
    return _part(dump_json(alert), *([_named(ACCESS_EVENT)] if ACCESS_EVENT in alert else []), _JSON_PART)


def encode_push(alert: Fields, form: str, picture: bytes | None = None) -> tuple[str, bytes]:
    """The content type and the body. `form` is a value of the `push_part` switch; a picture forces multipart."""
    is_xml = form == "xml"
    document = dump_xml("EventNotificationAlert", alert) if is_xml else dump_json(alert)
    if form in ("json", "xml") and picture is None:
        return XML if is_xml else JSON, document
    if form == "event_log":
        body = part(_BOUNDARY, [_named(form)], document)
    else:
        body = _part(document, _named(ACCESS_EVENT), f"Content-Type: {XML}" if is_xml else _JSON_PART)
    if picture is not None:
        body += _part(picture, f'{_named("Picture")}; filename="Picture.jpg"', "Content-Type: image/jpeg")
    return f"multipart/form-data; boundary={_BOUNDARY}", body + closing(_BOUNDARY)


class Push(NamedTuple):
    mac_address: str
    time: str  # as it was sent, in quotes, for an event that cannot be understood
    event: Event | None  # None for a heartbeat, or anything else that is not about access
    picture: bytes | None


def _document_and_picture(body: bytes) -> tuple[bytes, bytes | None]:
    body = body.lstrip()
    if not body.startswith(b"--"):
        return body, None
    delimiter, _, rest = body.partition(b"\r\n")
    parts = [each.partition(b"\r\n\r\n") for each in rest.split(b"\r\n" + delimiter)]
    documents = (content for head, _, content in parts if b"image/" not in head)
    pictures = (content for head, _, content in parts if b"image/" in head)
    return next(documents, b"").lstrip(), next(pictures, None)


def _fields_of_xml(document: bytes) -> dict[str, Any]:
    root = load_xml(document)
    fields: dict[str, Any] = texts_of(root)
    if (element := root.find(ACCESS_EVENT)) is not None:
        texts = texts_of(element)
        numbers = {name: int(text) for name in _NUMBERS if (text := texts.get(name, "")[:12]).isdecimal()}
        fields[ACCESS_EVENT] = {**texts, **numbers}
    return fields


def decode_push(body: bytes) -> Push:
    """Takes every form that `encode_push` writes."""
    document, picture = _document_and_picture(body)
    alert = _fields_of_xml(document) if document.startswith(b"<") else load_json(document)
    fields, time = alert.get(ACCESS_EVENT), str(alert.get("dateTime", ""))
    event = None
    if fields is not None:
        if not isinstance(fields, dict):
            raise WireError(f"{ACCESS_EVENT} is not an object")
        serial, major, minor = map(fields.get, _NUMBERS)
        event = event_from(fields, serial, major, minor, time)
    return Push(str(alert.get("macAddress", "")), ascii(time)[:40], event, picture)
