"""The messages between a connector and the platform."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..timebase.fields import WallField
from .punches import Direction

PUNCHES = "/api/ingest/biometric/punches"
TIMELOG = "/api/ingest/biometric/timelog"
HEARTBEAT = "/api/ingest/biometric/heartbeat"
PING = "/api/ingest/biometric/ping"

BATCH_LIMIT = 1000
BODY_LIMIT = 16 << 20

Name = Annotated[str, Field(min_length=1, max_length=128)]


class Message(BaseModel):
    """Unknown fields are ignored, so that either side can be upgraded first."""

    model_config = ConfigDict(defer_build=True, use_attribute_docstrings=True)


class Refusal(Message):
    error: Literal["key", "timestamp", "invalid", "too-large", "not-found", "unavailable"]
    detail: str = ""


class Punch(Message):
    terminal: Name
    """The terminal's serial number."""
    user: Name
    time: WallField
    direction: Direction = "none"
    offset: int | None = None
    """The office's offset at that time, in seconds, as the connector is configured."""


class PunchBatch(Message):
    mode: Literal["realtime", "historical"] = "realtime"
    punches: list[Punch] = Field(max_length=BATCH_LIMIT)


class TimeLog(Message):
    """A record that a terminal pushed."""

    terminal: Name
    event: Literal["punch", "admin", "alarm", "keepalive"] = "punch"
    trans_id: str | None = None
    """The terminal's own id for the record, where it has one."""
    user: str = ""
    time: str = ""
    """As the terminal sent it, which may be no real date."""
    direction: Direction = "none"
    offset: int | None = None
    action: str = ""
    """What an administrator did, or the type of an alarm."""
    admin: str = ""
    photo: str | None = None
    """Base64, as the terminal sent it."""


class TimeLogBatch(Message):
    logs: list[TimeLog] = Field(max_length=BATCH_LIMIT)


Outcome = Literal["stored", "repeat", "parked", "aside", "future", "too-old"]
REFUSED: tuple[Outcome, ...] = ("future", "too-old")


class Receipt(Message):
    results: list[Outcome]
    """One for each record, in order."""


class TerminalStatus(Message):
    serial: Name
    watermark: WallField | None = None
    error: str | None = None
    """Why the last poll failed."""
    clock_error: int | None = None
    """The screen minus platform time, in seconds."""


class Notice(Message):
    id: int
    code: Name
    terminal: str | None = None
    text: str


class Heartbeat(Message):
    terminals: list[TerminalStatus] = []
    notices: list[Notice] = []
    done: list[int] = []
    """The ids of commands that were carried out."""


class Command(Message):
    id: int = 0
    terminal: Name
    action: Literal["rewind", "backfill", "set_clock"]
    seconds: int | None = Field(None, gt=0, le=100 * 365 * 86400)
    """How far back from `issued` a rewind or backfill reaches."""
    issued: WallField | None = None


class Orders(Message):
    """The answer to a heartbeat."""

    commands: list[Command] = []
    added: dict[str, int] = {}
    """For each serial, a Unix time no later than when it was added to the connector."""
