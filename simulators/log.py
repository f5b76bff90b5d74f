"""A terminal's log."""

from dataclasses import dataclass
from typing import Literal

from ..timebase.moments import Wall
from ..wire.punches import Direction, Method

# `garbled` is a record whose date cannot exist. `system` is the terminal's own doing, and `code` says what.
Noise = Literal["refused", "stranger", "door", "alarm", "garbled"]
Event = Literal["punch", "admin", "system"] | Noise
Photo = Literal["none", "good", "corrupt", "oversized"]


@dataclass(slots=True, eq=False)
class Record:
    stamp: Wall  # the screen when it was made
    offset: int  # the offset that the terminal believed then
    user: str = ""
    event: Event = "punch"
    direction: Direction = "none"
    method: Method = "finger"
    photo: Photo = "none"
    code: int = 0  # the kind's own code for the event, where `event` and `method` do not settle it
    number: int = 0


class Log:
    """Records in the order that they were made, numbered without gaps."""

    __slots__ = ("capacity", "evict", "next_number", "records", "wipes")

    def __init__(self, capacity: int, first_number: int = 1) -> None:
        self.capacity = capacity
        self.evict = 1
        self.records: list[Record] = []
        self.next_number = first_number
        self.wipes = 0

    def append(self, record: Record) -> list[Record]:
        """Numbers and stores a record, and returns those that it overwrote."""
        overwritten = []
        if len(self.records) >= self.capacity:
            overwritten = self.records[: self.evict]
            del self.records[: self.evict]
        record.number = self.next_number
        self.next_number += 1
        self.records.append(record)
        return overwritten

    def clear(self) -> None:
        self.records = []
        self.next_number = 1
        self.wipes += 1

    @property
    def first_number(self) -> int:
        return self.next_number - len(self.records)

    def since(self, number: int) -> list[Record]:
        """The records from `number` on."""
        return self.records[max(0, number - self.first_number) :]
