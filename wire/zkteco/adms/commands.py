"""A server's commands, and their results."""

import re
from enum import IntEnum
from typing import NamedTuple

from .text import lines_of

_COMMAND = re.compile(r"C:([A-Za-z0-9]{1,16}):(.+)")


class Return(IntEnum):
    DONE = 0
    BAD_ARGUMENT = -1
    UNSUPPORTED = -1002


class Command(NamedTuple):
    id: str
    text: str


def encode_command(command: Command) -> str:
    return f"C:{command.id}:{command.text}\n"


def decode_commands(body: bytes) -> list[Command]:
    return [Command(match[1], match[2].strip()) for match in map(_COMMAND.match, lines_of(body)) if match]


def encode_result(command: Command, result: Return, word: str, more: str = "") -> str:
    return f"ID={command.id}&Return={result:d}&CMD={word}{more}\n"
