"""Live events, as the two streams and the uploads carry them."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..http_reply import http_reply
from ..multipart import closing, part
from ..pictures import SIDE, jpeg
from .cgi import encode_lines
from .records import Row

BOUNDARY = "myboundary"
MIXED = f"multipart/x-mixed-replace; boundary={BOUNDARY}"
STREAM_HEAD = http_reply(
    200, ("Cache-Control: no-cache", "Pragma: no-cache", "Connection: close", f"Content-Type: {MIXED}")
)
_PICTURES = 3
_SIMILARITY = 99


class Event(NamedTuple):
    code: str
    data: Mapping[str, Any]


def _times(row: Row) -> dict[str, int]:
    return {"UTC": row.time, "RealUTC": row.time if row.real_utc is None else row.real_utc}


def access_event(row: Row) -> Event:
    data = {"CardName": row.name, "CardNo": row.card, "CreateTime": row.time, "Door": 0, "ErrorCode": row.error}
    data |= {"Method": row.method, "ReaderID": row.reader, "Status": int(row.granted), "Type": "Entry"}
    return Event("AccessControl", {**data, **_times(row), "UserID": row.user})


def face_event(row: Row) -> Event:
    """It has no name and no verdict, so a refused face looks like an accepted one."""
    data = {"Alive": 100, "Door": 0, "FeatureId": 0, "OpenDoorMethod": 3, "Similarity": _SIMILARITY, "readID": "1"}
    data |= {"RealUTC": _times(row)["RealUTC"], "SnapPath": row.picture, "UserID": row.user or "FFFFFF"}
    return Event("_DoorFace_", data)


def door_event(row: Row) -> Event:
    return Event("DoorStatus", {"Status": "Open", **_times(row)})


def stream_part(body: bytes, content_type: str = "text/plain") -> bytes:
    return part(BOUNDARY, (f"Content-Type: {content_type}", f"Content-Length:{len(body)}"), body) + b"\r\n"


HEARTBEAT = stream_part(b"Heartbeat")


def event_part(event: Event) -> bytes:
    """For `eventManager.cgi`."""
    data = json.dumps(event.data, indent=3, separators=(",", " : "), sort_keys=True, ensure_ascii=False)
    return stream_part(f"Code={event.code};action=Pulse;index=0;data={data}".replace("/", "\\/").encode())


def snapshot_parts(row: Row) -> bytes:
    """For `snapManager.cgi`: the event's lines, then its pictures end to end."""
    event, picture = access_event(row), jpeg()
    fields = {**event.data, "Alive": 100, "CardType": 0, "Similarity": _SIMILARITY, "SnapPath": row.picture}
    fields |= {"EventBaseInfo.Action": "Pulse", "EventBaseInfo.Code": event.code, "EventBaseInfo.Index": 0}
    for index in range(_PICTURES):
        image = {"Height": SIDE, "Length": len(picture), "Offset": index * len(picture), "Type": index, "Width": SIDE}
        fields |= {f"ImageInfo[{index}].{key}": value for key, value in image.items()}
    lines = encode_lines({**fields, "UserType": 0}, "Events[0].")
    return stream_part(lines.encode()) + stream_part(picture * _PICTURES, "image/jpeg")


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False).encode()


def _uploaded(event: Event) -> dict[str, object]:
    return {"Action": "Pulse", "Code": event.code, "Data": event.data, "Index": 0}


def event_upload(event: Event) -> tuple[str, bytes]:
    """The content type and body for `EventHttpUpload`."""
    return "application/json", _json(_uploaded(event))


def picture_upload(event: Event, time: str) -> tuple[str, bytes]:
    """The content type and body for `PictureHttpUpload`."""
    info = _json({"Channel": 0, "Events": [_uploaded(event)], "Time": time})
    return MIXED, stream_part(info) + stream_part(jpeg(), "image/jpeg") + closing(BOUNDARY)
