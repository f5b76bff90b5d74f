"""The terminal's log as the table `AccessControlCardRec`."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from ...timebase.moments import to_datetime
from ...wire.dahua import records
from ...wire.dahua.firmware import DahuaFirmware
from ...wire.dahua.records import Row
from ..log import Record
from ..terminal import Terminal
from .users import Users

_ERRORS = {"refused": records.OUTSIDE_VALIDITY, "stranger": records.UNAUTHORISED}


class AccessLog:
    """Times rise except where the clock went back. Those places are noted, so a search is a few bisections."""

    __slots__ = ("_firmware", "_setbacks", "_terminal", "_users")

    def __init__(self, terminal: Terminal, firmware: DahuaFirmware, users: Users) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._users = users
        self._setbacks: list[int] = []  # the numbers of records that are stamped earlier than the one before

    def time_of(self, record: Record) -> int:
        return int(record.stamp) - (record.offset if self._firmware.epoch == "device_utc" else 0)

    def store(self, record: Record) -> None:
        held = self._terminal.log.records
        if not held:
            self._setbacks.clear()
        went_back = bool(held) and self.time_of(record) < self.time_of(held[-1])
        self._terminal.store(record)
        if went_back:
            self._setbacks.append(record.number)

    def between(self, first: int, last: int) -> list[range]:
        """The places in the log of the records stamped in a span, ends included."""
        log = self._terminal.log
        del self._setbacks[: bisect_right(self._setbacks, log.first_number)]
        starts = [number - log.first_number for number in self._setbacks] if log.records else []
        return [
            range(
                bisect_left(log.records, first, low, high, key=self.time_of),
                bisect_right(log.records, last, low, high, key=self.time_of),
            )
            for low, high in pairwise((0, *starts, len(log.records)))
        ]

    def card_of(self, record: Record) -> str:
        return self._users.card(record.user) if record.method == "card" else ""

    def row(self, record: Record) -> Row:
        user = self._terminal.users.get(record.user)
        picture = ""
        if record.photo != "none":
            picture = f"/SnapShotFilePath/{to_datetime(record.stamp):%Y-%m-%d/%H/%M}/{record.user}_99_100.jpg"
        return Row(
            record.number,
            self.time_of(record),
            record.user,
            records.EXIT_BUTTON if record.event == "door" else records.METHODS[record.method],
            record.event not in _ERRORS,
            records.STATES[record.direction],
            int(record.stamp) - record.offset if self._firmware.real_utc else None,
            _ERRORS.get(record.event, 0),
            user.name if user else "",
            self.card_of(record),
            picture,
        )
