"""Messages as text that can be shared.

Only the values of the fields that are listed here are shown. So a field that a new firmware adds is hidden too.
"""

import re
from collections.abc import Iterable

from ...wire.push_terminal.messages import TIME_FIELDS

_SHOWN = frozenset(
    {
        # Hikvision
        *("timeMode", "localTime", "timeZone", "synchronizeInterval", "model", "firmwareVersion", "deviceUpTime"),
        *("statusValue", "statusCode", "subStatusCode", "lockStatus", "unlockTime", "retryLoginTime"),
        *("searchID", "searchResultPosition", "maxResults", "startTime", "endTime", "beginSerialNo", "endSerialNo"),
        *("totalMatches", "responseStatusStrg", "numOfMatches", "totalNum", "maxSize"),
        *("major", "minor", "time", "serialNo", "attendanceStatus"),
        # Dahua
        *("result", "found", "totalCount", "count", "RecNo", "CreateTime", "CreateTimeRealUTC", "AttendanceState"),
        *("Enable", "TimeZone", "DSTEnable", "Week", "LockLoginEnable", "LockLoginTimes", "version"),
        # XML push and ADMS
        *("TerminalType", "TransID", "Event", "AttendStat", "Request", *TIME_FIELDS),
        *("options", "pushver", "table", "Stamp"),
    }
)
_FIELDS = (
    re.compile(r'"(\w{1,40})"\s*:\s*"?([^"{\[,}\r\n]*)'),
    re.compile(r"<(\w{1,40})>([^<]*)</"),
    re.compile(r"^(?:[\w\[\].]{1,80}\.)?(\w{1,40})=([^\r\n]*)", re.MULTILINE),
)
_HARMLESS = re.compile(r"[\w :+/.,-]{0,64}", re.ASCII)
_BYTES_READ = 16 << 10
_MOST_FIELDS = 60


def shown_fields(fields: Iterable[tuple[str, str]]) -> str:
    shown = [f"{name}={value}" for name, value in fields if name in _SHOWN and _HARMLESS.fullmatch(value)]
    return " ".join(shown[:_MOST_FIELDS]) + " …" * (len(shown) > _MOST_FIELDS)


def shown_body(body: bytes) -> str:
    """JSON, XML or `key=value` lines. It need not be well formed."""
    text = body[:_BYTES_READ].decode(errors="replace").lstrip()
    form = _FIELDS[0 if text.startswith("{") else 1 if text.startswith("<") else 2]
    return f"{len(body)} bytes {shown_fields(form.findall(text))}".rstrip()
