"""The lines of the attendance log and of the operation log."""

from enum import IntEnum
from typing import NamedTuple

from ...punches import Direction, Method
from ..tables import DIRECTIONS, STATES, VERIFY_MODES
from .text import lines_of, number_of

ATTLOG, OPERLOG = "ATTLOG", "OPERLOG"
_DIRECTIONS = {str(state): direction for state, direction in DIRECTIONS.items()}


class Operation(IntEnum):
    POWER_ON = 0
    ALARM = 3
    ENROL_FINGER = 6
    ENROL_PASSWORD = 7
    ENROL_CARD = 8
    DELETE_USER = 9
    CLEAR_DATA = 13
    SET_CLOCK = 21


class PunchLine(NamedTuple):
    user: str
    time: str  # as it was sent, which may be no real date
    direction: Direction


class OperationLine(NamedTuple):
    operation: int | None
    admin: str
    time: str
    user: str


def encode_punch(user: str, time: str, direction: Direction, method: Method, number: int, fields: int) -> str:
    values = (user, time, STATES[direction], VERIFY_MODES[method], 0, 0, 0, 0, 0, 0, number)
    return "\t".join(map(str, values[:fields])) + "\n"


def decode_punches(body: bytes) -> list[PunchLine]:
    """One for every line, however broken, so that none vanishes unseen."""
    punches = []
    for line in lines_of(body):
        user, time, state, *_ = *map(str.strip, line.split("\t", 3)), "", ""
        punches.append(PunchLine(user, time, _DIRECTIONS.get(state, "none")))
    return punches


def encode_operation(operation: Operation, time: str, user: str) -> str:
    return f"OPLOG {operation:d}\t0\t{time}\t{user}\t0\t0\t0\n"


def decode_operations(body: bytes) -> list[OperationLine]:
    """Users and fingerprints travel in the same table, and are passed over."""
    rows = ((*line[6:].split("\t", 4), "", "", "") for line in lines_of(body) if line.startswith("OPLOG "))
    return [OperationLine(number_of(row[0]), row[1], row[2], row[3]) for row in rows]
