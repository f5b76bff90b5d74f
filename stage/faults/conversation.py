"""Follows one connection, or one UDP client, request by request, and hands the chosen ones to their faults."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..history import Span
from .effects import EFFECTS, Effect, Exchange
from .lane import Lane, Send
from .requests import first_size, is_http, pairing_key

if TYPE_CHECKING:
    from .armed import ArmedFault

_LONGEST_WAIT = 60  # a connector that waits longer than this for an answer is hindered by itself alone


class Ends(NamedTuple):
    """The owner is the terminal or platform whose link this is."""

    to_owner: Send
    to_peer: Send
    hang_up: Callable[[bool], None] | None = None  # takes whether to reset; None on UDP
    pushed: bool = False  # the owner dialled, so the requests are its own


class Conversation:
    def __init__(self, ends: Ends, faults: Callable[[], Sequence["ArmedFault"]]) -> None:
        self.ends = ends
        self.is_stream = ends.hang_up is not None
        self._faults = faults
        self.inward, self.outward = Lane(ends.to_owner), Lane(ends.to_peer)
        self.requests, self.answers = (self.outward, self.inward) if ends.pushed else (self.inward, self.outward)
        self.from_owner, self.from_peer = (
            (self._asked, self._answered) if ends.pushed else (self._answered, self._asked)
        )
        self._unread = bytearray()
        self._answer_effects: dict[bytes, Effect] = {}
        self._awaits_answer = False
        self._table = ""
        self._wait: tuple[Span, ArmedFault] | None = None

    @property
    def is_idle(self) -> bool:
        """Whether it could be taken out of the connection with no change."""
        is_busy = self._unread or self._answer_effects or self._wait
        return not is_busy and self.inward.is_clear and self.outward.is_clear

    def _asked(self, data: bytes) -> None:
        self.end_wait()
        if self.is_stream:
            self._unread += data
            self._read_requests()
        else:
            self._begin(data)

    def _read_requests(self) -> None:
        while self._unread and not self._awaits_answer and (size := first_size(self._unread)):
            request = bytes(self._unread[:size])
            del self._unread[:size]
            self._begin(request)

    def _name(self, request: bytes, fault: "ArmedFault") -> str | None:
        name = fault.name_of(request, pushed=self.ends.pushed)
        if name and name.startswith("prepare_buffer"):
            self._table = name.removeprefix("prepare_buffer")
        return name + self._table if name == "read_chunk" else name

    def _begin(self, request: bytes) -> None:
        if self.requests.is_dead:
            return
        key = pairing_key(request, is_stream=self.is_stream)
        if earlier := self._answer_effects.pop(key, None):
            earlier.flush()
        faults, onward = self._faults(), self._pass_request
        name = self._name(request, faults[0]) if faults else None
        chosen = [fault for fault in faults if fault.picks(name, is_stream=self.is_stream)] if name else []
        for armed in reversed(chosen):  # the fault that was armed first comes first
            effect_type, exchange = EFFECTS[armed.fault.do], Exchange(self, name or "", request)
            if armed.fault.leg(pushed=self.ends.pushed) == "request":
                onward = effect_type(armed, exchange, self.requests, onward).take
            else:
                following = self._answer_effects.get(key)
                self._answer_effects[key] = effect_type(armed, exchange, self.answers, following or self.answers.send)
        onward(request)

    def _pass_request(self, data: bytes) -> None:
        # An HTTP answer does not say which request it is for, so pipelined requests are let through one at a time.
        self._awaits_answer |= self.is_stream and not self.ends.pushed and is_http(data) and b" HTTP/1." in data
        self.requests.send(data)

    def _answered(self, data: bytes) -> None:
        effect = self._answer_effects.get(pairing_key(data, is_stream=self.is_stream))
        (effect.take if effect else self.answers.send)(data)
        if self._awaits_answer:
            self._awaits_answer = False
            asyncio.get_running_loop().call_soon(self._read_requests)

    def hang_up(self, lane: Lane, *, reset: bool) -> None:
        """Ends the connection once what is in that lane has left."""
        if hang_up := self.ends.hang_up:
            lane.then(lambda: hang_up(reset))
        self.fall_silent()

    def fall_silent(self) -> None:
        self.inward.is_dead = self.outward.is_dead = True

    def closed_by(self, lane: Lane, pass_on: Callable[[], object]) -> None:
        """The sender of that lane has closed. The other side hears of it after all that was sent before."""
        self.end_wait()
        for effect in self._answer_effects.values():
            effect.flush()
        if lane is self.requests:
            lane.send(bytes(self._unread))
            self._unread.clear()
        lane.then(pass_on)

    def begin_wait(self, span: Span, fault: "ArmedFault") -> None:
        """The span grows until the asking side gets its answer, asks again or gives up."""
        self._wait = span, fault

    def end_wait(self) -> None:
        if self._wait:
            (span, fault), self._wait = self._wait, None
            span.end = max(span.end or span.start, min(fault.stage.world.now(), span.start + _LONGEST_WAIT))
