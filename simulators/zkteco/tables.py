"""A terminal's state as the bytes that a ZKTeco sends."""

from ...timebase.moments import DAY, to_datetime
from ...wire.zkteco.firmware import ZktecoFirmware
from ...wire.zkteco.layouts import EVENTS, NO_TEMPERATURE, Flat
from ...wire.zkteco.tables import (
    COUNTS_LAYOUT,
    RECORD_LAYOUTS,
    STATES,
    TIME_LAST_LAYOUT,
    USER_LAYOUTS,
    VERIFY_MODES,
    encode_table,
)
from ...wire.zkteco.times import encode_time, event_time, pack_date
from ..log import Record
from ..terminal import Terminal

USER_CAPACITY = 10_000
TEMPLATE_CAPACITY = 3_000
_EVENT_LAYOUTS = {size: Flat(layout) for size, layout in EVENTS.items()}


def has_numeric_ids(firmware: ZktecoFirmware) -> bool:
    return firmware.record_size <= 16


def user_layout(firmware: ZktecoFirmware) -> Flat:
    return USER_LAYOUTS[28 if has_numeric_ids(firmware) else 72]


def packed_time(record: Record) -> int:
    if record.event == "garbled":
        return pack_date(to_datetime(record.stamp).year, 2, 30) + int(record.stamp) % DAY
    return encode_time(record.stamp)


class LogTable:
    """The log as a table. Each record is encoded once, because clients read the whole log again and again."""

    __slots__ = ("_body", "_firmware", "_first", "_terminal", "_wipes")

    def __init__(self, terminal: Terminal, firmware: ZktecoFirmware) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._body = bytearray()
        self._first = self._wipes = -1

    def encode(self, records: list[Record]) -> list[bytes]:
        firmware = self._firmware
        layout = (
            TIME_LAST_LAYOUT
            if firmware.record_size == 8 and firmware.time_last
            else RECORD_LAYOUTS[firmware.record_size]
        )
        numeric = has_numeric_ids(firmware)
        running = firmware.record_number == "running" and not numeric
        return [
            layout.pack(
                number=(record.number if running else record.code) & 0xFFFF,
                user=int(record.user) if numeric else record.user.encode(),
                verify=VERIFY_MODES[record.method],
                time=packed_time(record),
                state=STATES[record.direction],
                tail=NO_TEMPERATURE,
            )
            for record in records
        ]

    def current(self) -> bytes:
        log, size = self._terminal.log, self._firmware.record_size
        if self._wipes != log.wipes:
            self._body.clear()
        del self._body[: max(0, log.first_number - self._first) * size]
        self._first, self._wipes = log.first_number, log.wipes
        self._body += b"".join(self.encode(log.records[len(self._body) // size :]))
        return encode_table([bytes(self._body)])


def user_table(terminal: Terminal, firmware: ZktecoFirmware) -> bytes:
    layout = user_layout(firmware)
    return encode_table(
        layout.pack(
            number=user.number & 0xFFFF,
            privilege=user.privilege,
            password=user.pin.encode(),
            name=user.name.encode(),
            card=user.card,
            group=1,
            user=int(user.id) if has_numeric_ids(firmware) else user.id.encode(),
        )
        for user in terminal.users.values()
    )


def counts(terminal: Terminal, firmware: ZktecoFirmware) -> bytes:
    users, records, capacity = len(terminal.users), len(terminal.log.records), terminal.log.capacity
    return COUNTS_LAYOUT.pack(
        users=users,
        templates=0,
        records=records,
        operations=0,
        administrators=0,
        passwords=0,
        template_capacity=TEMPLATE_CAPACITY,
        user_capacity=max(users, USER_CAPACITY),
        record_capacity=capacity,
        templates_free=TEMPLATE_CAPACITY,
        users_free=max(0, USER_CAPACITY - users),
        records_free=capacity - records,
    ).ljust(firmware.counts_size, b"\0")


def live_event(record: Record, firmware: ZktecoFirmware) -> bytes:
    layout = _EVENT_LAYOUTS[firmware.event_size]
    user: bytes | int = record.user.encode()
    if not layout.holds_text("user"):
        user = (int(record.user) if record.user.isdecimal() else 0) % 256 ** layout.layout.user.sizeof()
    return layout.pack(
        user=user, verify=VERIFY_MODES[record.method], state=STATES[record.direction], time=event_time(record.stamp)
    )
