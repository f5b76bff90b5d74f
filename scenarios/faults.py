"""Faults on the wire and crashes, as a scenario describes them."""

from typing import TYPE_CHECKING, Literal, Self, get_args

from pydantic import Field, model_validator

from ..timebase.fields import Delay, Duration, Shift
from ..wire.settings import Settings
from .fields import Count, Name, UserId
from .yaml_file import Mistake

if TYPE_CHECKING:
    from .units import Unit

Mishap = Literal[
    "delay",
    "stall",
    "reset",
    "cut",
    "split",
    "merge",
    "drop_request",
    "drop_answer",
    "busy",
    "error",
    "wrong_date",
    "lose",
    "reorder",
    "punch",
    "crash_connector",
    "crash_platform",
]
Leg = Literal["request", "answer"]

LONGEST_DELAY = 120  # seconds of wire time, which real sockets must sit through
STREAM_ONLY: tuple[Mishap, ...] = ("stall", "reset", "cut", "split", "merge")
DATAGRAM_ONLY: tuple[Mishap, ...] = ("lose", "reorder")
_CRASHES: tuple[Mishap, ...] = ("crash_connector", "crash_platform")
_STRIKE_THE_REQUEST = ("reset", "drop_request", "busy", "error", "punch", *_CRASHES)
_TAKEN_BY: dict[str, tuple[Mishap, ...]] = {
    "when": ("delay", "stall", "reset", "cut", "split", "punch", *_CRASHES),
    "length": ("delay", "merge"),
    "after": ("stall", "reset", "cut"),
    "pieces": ("split",),
    "packet": DATAGRAM_ONLY,
    "by": ("wrong_date",),
    "user": ("punch",),
    "down_for": _CRASHES,
}


class Crash(Settings):
    """A daemon dies without any clean-up, at a chosen point, and is started again."""

    of: Literal["connector", "platform"]
    """Which one dies."""
    when: Literal["before_commit", "after_commit"] = "after_commit"
    """Before the commit its write is lost; after it, the write is kept and nothing that follows is done."""
    nth: int = Field(1, ge=1)
    """Which commit to its database, counting from this step."""
    down_for: Delay = 0
    """How long it stays down."""


class Fault(Settings):
    """Something goes wrong with a chosen request, or with its answer."""

    of: Name
    """`platform` or a terminal."""
    do: Mishap
    """What goes wrong; the page on faults describes each."""
    request: Name | None = None
    """Part of the request's name, in any case, or one of the words `log`, `clock` and `count`. Default: any request."""
    nth: Count = 1
    """Which of those requests, counting from this step."""
    times: Count = 1
    """How often it happens, from that request on."""
    when: Leg | None = None
    """Whether it strikes the request or its answer, where it could be either."""
    length: Duration = Field(1, alias="for")
    """How long `delay` holds each write back, and `merge` gathers writes."""
    after: int = Field(0, ge=0)
    """The bytes that get through before a `cut`, `stall` or `reset`."""
    pieces: int = Field(8, ge=2, le=1000)
    """How many pieces `split` makes of each write."""
    packet: Count = 1
    """Which datagram of the answer `lose` drops, or `reorder` swaps with the next."""
    by: Shift | None = None
    """How far `wrong_date` moves the `Date` header."""
    user: UserId | None = None
    """Who makes the `punch`."""
    down_for: Delay = 0
    """How long a crashed daemon stays down."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for name, takers in _TAKEN_BY.items():
            field = type(self).model_fields[name]
            if self.do not in takers and getattr(self, name) != field.default:
                raise ValueError(f"`{field.alias or name}` is for {', '.join(takers)}, and not for {self.do}")
        if self.do == "wrong_date" and not self.by:
            raise ValueError("say how wrong the date is, like `by: -2h`")
        if self.do == "punch" and self.user is None:
            raise ValueError("say who punches, with `user`")
        if self.length > LONGEST_DELAY:
            raise ValueError(f"`for` is over the limit of {LONGEST_DELAY} s; use `stall` or an `outage`")
        if self.of == "platform" and (reason := _why_not(self.do, None)):
            raise ValueError(f"{self.do} cannot happen to the platform: {reason}")
        return self

    def check_against(self, unit: "Unit") -> None:
        """Raises Mistake if this could never happen to that terminal."""
        if reason := _why_not(self.do, unit):
            raise Mistake(("do",), f"{self.do} cannot happen to {unit.name}, a {unit.kind}: {reason}")
        word = (self.request or "").lower()
        if word in ("clock", "count") and not unit.simulator_type.polled:
            raise Mistake(("request",), f"nobody asks a {unit.kind} for its {word}, since it only pushes")

    def leg(self, *, pushed: bool) -> Leg:
        """What it strikes. Left to itself, `split` takes whichever of the two the connector receives."""
        is_request = self.do in _STRIKE_THE_REQUEST or (self.do == "split" and pushed)
        return self.when or ("request" if is_request else "answer")

    def __str__(self) -> str:
        request = f"{self.request!r} request" if self.request else "request"
        return f"the fault {self.do} on {request} {self.nth} of {self.of}"


def _why_not(do: Mishap, unit: "Unit | None") -> str | None:
    kind = unit.kind if unit else None
    is_udp = unit is not None and getattr(unit.firmware, "transports", None) == "udp"
    if do in DATAGRAM_ONLY and not is_udp:
        return "it needs UDP, which takes a zkteco with `firmware: {transports: udp}`"
    if do in STREAM_ONLY and is_udp:
        return "it needs TCP, and this terminal speaks only UDP"
    if do == "wrong_date" and kind not in (None, "hikvision", "zkteco_adms"):
        return "its answers have no Date header"
    if do in ("busy", "error") and kind == "push_terminal":
        return "its protocol has no such answer; use drop_answer"
    if do == "merge" and not (unit and unit.simulator_type.polled):
        return "every answer there is one write already"
    if do == "punch" and unit is None:
        return "name the terminal that it lands on"
    return None


def possible_mishaps(unit: "Unit | None") -> list[Mishap]:
    """What a fault can do to that terminal, or with None to the platform."""
    return [do for do in get_args(Mishap) if not _why_not(do, unit)]
