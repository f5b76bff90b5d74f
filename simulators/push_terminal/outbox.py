"""What the terminal has yet to send: its punches, and the records of its admin log between them."""

from base64 import b64encode
from functools import cache
from typing import NamedTuple

from ...wire.pictures import jpeg
from ...wire.push_terminal import messages
from ...wire.push_terminal.firmware import PushTerminalFirmware
from ..backlog import Backlog
from ..dialling import digits_of
from ..log import Photo, Record
from ..terminal import Terminal

_OVERSIZED = 300 << 10


class Letter(NamedTuple):
    event: str
    trans_id: int
    fields: dict[str, object]
    record: Record | None = None  # of a punch


@cache
def _image(photo: Photo) -> str | None:
    if photo == "none":
        return None
    text = b64encode(jpeg(_OVERSIZED if photo == "oversized" else 0)).decode()
    return text[:41] + "*?*" if photo == "corrupt" else text


def _time_fields(record: Record) -> dict[str, object]:
    return dict(zip(messages.TIME_FIELDS, digits_of(record), strict=True))


class Outbox:
    __slots__ = ("_admin_log", "_backlog", "_firmware", "_last_admin_id", "_last_id", "_terminal")

    def __init__(self, terminal: Terminal, firmware: PushTerminalFirmware, backlog: Backlog) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._backlog = backlog
        self._admin_log: list[tuple[tuple[int, int], Letter]] = []  # each with its place among the punches
        self._last_id = terminal.log.next_number - 1
        self._last_admin_id = messages.ADMIN_ID_OFFSET if firmware.admin_ids == "offset" else 0

    def __len__(self) -> int:
        return len(self._backlog) + len(self._admin_log)

    def add_punch(self, record: Record) -> None:
        self._last_id = record.code = self._last_id + 1
        self._terminal.store(record)

    def add_other(self, event: str, fields: dict[str, object]) -> None:
        if self._firmware.admin_ids == "shared":
            self._last_id = trans_id = self._last_id + 1
        else:
            self._last_admin_id = trans_id = self._last_admin_id + 1
        log, letter = self._terminal.log, Letter(event, trans_id, _time_fields(self._terminal.new_record()) | fields)
        self._admin_log.append(((log.wipes, log.next_number), letter))

    def restart_ids(self) -> None:
        self._last_id = self._firmware.id_after_wipe - 1

    def oldest(self, most: int) -> list[Letter]:
        records = self._backlog.oldest(most)
        if self._admin_log:
            place, letter = self._admin_log[0]
            records = [record for record in records if (self._terminal.log.wipes, record.number) < place]
            if not records:
                return [letter]
        return [self._time_log(record) for record in records]

    def _time_log(self, record: Record) -> Letter:
        image = _image(self._firmware.photo if record.photo == "none" else record.photo)
        fields = messages.punch_fields(self._firmware, record.user, record.direction, record.method, image)
        return Letter(messages.TIME_LOG, record.code, _time_fields(record) | fields, record)

    def acknowledge(self, letter: Letter) -> None:
        if letter.record:
            self._backlog.acknowledge(letter.record)
        elif self._admin_log and self._admin_log[0][1] is letter:
            del self._admin_log[0]
