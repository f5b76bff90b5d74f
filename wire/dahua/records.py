"""The rows of the access log, and the pages that `recordFinder.cgi` sends them in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import WireError
from ..punches import Direction, Method
from .cgi import decode_lines, number, one_line

LOG_TABLE, USER_TABLE = "AccessControlCardRec", "AccessControlCard"
USUAL_COUNT = 1024
METHODS: dict[Method, int] = {"password": 0, "card": 1, "finger": 6, "face": 15}
REMOTE, EXIT_BUTTON = 4, 5
UNAUTHORISED, OUTSIDE_VALIDITY = 16, 20
STATES: dict[Direction, int] = {"none": 0, "in": 1, "out": 4}
DIRECTIONS: dict[int, Direction] = {1: "in", 2: "out", 3: "in", 4: "out", 5: "in", 6: "out"}


class Row(NamedTuple):
    number: int
    time: int  # `CreateTime`, whose scale depends on the firmware
    user: str = ""
    method: int = METHODS["face"]
    granted: bool = True
    state: int = 0
    real_utc: int | None = None
    error: int = 0
    name: str = ""
    card: str = ""
    picture: str = ""

    @property
    def reader(self) -> str:
        return "" if self.method in (REMOTE, EXIT_BUTTON) else "1"


def encode_row(row: Row) -> list[str]:
    """Its lines, in ASCII order. They are written out because a page holds up to 30,000 of them."""
    return [
        f"AttendanceState={row.state}",
        "CardID=0",
        f"CardName={one_line(row.name)}",
        f"CardNo={one_line(row.card)}",
        "CardType=0",
        f"CreateTime={row.time}",
        *(() if row.real_utc is None else (f"CreateTimeRealUTC={row.real_utc}",)),
        "Door=0",
        f"ErrorCode={row.error}",
        *("FaceIndex=0", "FacilityCode=", "HatColor=", "HatType=0", "Mask=0"),
        f"Method={row.method}",
        *("Notes=", "Password="),
        f"ReaderID={row.reader}",
        f"RecNo={row.number}",
        *("RemainingTimes=0", "ReservedInt=0", "ReservedString=", "RoomNumber="),
        f"Status={row.granted:d}",
        "Type=Entry",
        f"URL={one_line(row.picture)}",
        f"UserID={one_line(row.user)}",
        *("UserType=0", "VTONumber="),
    ]


def encode_page(rows: Sequence[Sequence[str]], total: int | None = None) -> str:
    """`rows` holds the lines of each record."""
    parts = ["" if total is None else f"totalCount={total}\r\n", f"found={len(rows)}"]
    for index, lines in enumerate(rows):
        prefix = f"\r\nrecords[{index}]."
        parts += prefix, prefix.join(lines)
    return "".join(parts) + "\r\n"


def _decode_row(fields: Mapping[str, str], prefix: str) -> Row:
    """`ErrorCode` is left unread: it decides nothing, and an odd one must not hold up the whole log."""
    if prefix + "UserID" not in fields:  # the last field that matters, so a cut row cannot pass for a stranger's
        raise WireError(f"{prefix}UserID is missing")
    state = number(fields, prefix + "AttendanceState", 0)
    real_utc = prefix + "CreateTimeRealUTC"
    return Row(
        number(fields, prefix + "RecNo"),
        number(fields, prefix + "CreateTime", least=-(2**63)),
        fields[prefix + "UserID"],
        number(fields, prefix + "Method", METHODS["face"]),
        number(fields, prefix + "Status", 1) == 1,
        state or STATES["out" if fields.get(prefix + "Type") == "Exit" else "none"],
        number(fields, real_utc, least=-(2**63)) if real_utc in fields else None,
        name=fields.get(prefix + "CardName", ""),
        card=fields.get(prefix + "CardNo", ""),
        picture=fields.get(prefix + "URL", ""),
    )


def decode_page(body: bytes) -> list[Row]:
    fields = decode_lines(body)
    return [_decode_row(fields, f"records[{index}].") for index in range(number(fields, "found"))]
