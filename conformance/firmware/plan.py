"""What a probe is pointed at, and what it may do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ...network.interface import Address, Network
from ...timebase.clock import Clock
from ...timebase.zones import Zone
from ...wire.punches import Kind

USUAL_WAIT = 150
PUNCH_NOW = "Punch now, as a check-in if the terminal has such a key."


@dataclass(frozen=True, kw_only=True)
class Plan:
    kind: Kind
    address: Address  # the terminal's, or for a kind that pushes, where to listen
    network: Network
    clock: Clock
    zone: Zone  # the office's
    say: Callable[[str], object]  # to the person at the terminal
    user: str = "admin"
    password: str = field(default="", repr=False)
    fingerprint: str | None = None
    serial: str | None = None
    allow_writes: bool = False
    streams: bool = False
    punch: Literal["always", "if_empty", "never"] = "never"
    keep: Callable[[bytes], object] | None = None  # returns once a pushed message is safely on disk
    wait: float = USUAL_WAIT  # for a person or a pushed record, on `clock`
    timeout: float = 10  # for an answer, in wire time
