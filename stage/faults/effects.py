"""What each fault does to the writes of one request, or of one answer."""

import asyncio
import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...scenarios.faults import Mishap
from ...wire.signing import format_http_date, parse_http_date
from .lane import Lane, Send
from .requests import is_http

if TYPE_CHECKING:
    from .armed import ArmedFault
    from .conversation import Conversation

_PIECE_GAP = 0.002  # enough for a waiting reader to get each piece by itself
_REORDER_WAIT = 0.1
_DATE = re.compile(rb"\AHTTP/1\.(?:[^\r\n]+\r\n)+?date: *([^\r\n]+)", re.IGNORECASE)
_CLOSES = re.compile(rb"\nconnection: *close", re.IGNORECASE)


class Exchange(NamedTuple):
    conversation: "Conversation"
    name: str
    request: bytes


class Effect:
    """A filter. Several that chose one request are chained, and the last one sends into the lane."""

    def __init__(self, armed: "ArmedFault", exchange: Exchange, lane: Lane, onward: "Send | Effect") -> None:
        self.armed = armed
        self.fault = armed.fault
        self.exchange = exchange
        self.conversation = exchange.conversation
        self.lane = lane
        self._following = onward if isinstance(onward, Effect) else None
        self.onward = onward.take if isinstance(onward, Effect) else onward
        self.has_struck = False
        self._writes = self._bytes = 0  # before the one in hand
        self._held: list[bytes] = []

    def take(self, data: bytes) -> None:
        if self.has_struck or (self.armed.is_live and not self.lane.is_dead):
            self.meddle(data)
        else:
            self.onward(data)
        self._writes += 1
        self._bytes += len(data)

    def meddle(self, data: bytes) -> None:
        raise NotImplementedError

    def strike(self, hinders: Literal["no", "briefly", "while waiting"] = "no") -> None:
        """Records that the fault has happened, once for this request."""
        if not self.has_struck:
            self.has_struck = True
            self.armed.happened(self.exchange)
            span = None if hinders == "no" else self.armed.hinder(self.exchange)
            # What a terminal needs to push a record again is allowed for by the ledger.
            if span and hinders == "while waiting" and not self.conversation.ends.pushed:
                self.conversation.begin_wait(span, self.armed)

    def keep_back(self, data: bytes, seconds: float) -> None:
        if not self._held:
            asyncio.get_running_loop().call_later(seconds, self.flush)
        self._held.append(data)

    def flush(self) -> None:
        held, self._held = self._held, []
        if held:
            self.onward(b"".join(held))
        if self._following:
            self._following.flush()


class Delay(Effect):
    def meddle(self, data: bytes) -> None:
        self.strike("while waiting")
        self.lane.hold(self.fault.length)
        self.lane.then(self.conversation.end_wait)
        self.onward(data)


class Sever(Effect):
    """Lets some bytes through. Then the connection is closed, is reset, or hangs for good."""

    def meddle(self, data: bytes) -> None:
        room = max(0, self.fault.after - self._bytes)
        if room:
            self.onward(data[:room])
        if len(data) <= room or self.has_struck:
            return
        self.flush()
        if self.fault.do == "stall":
            self.strike("while waiting")
            self.conversation.fall_silent()
        else:
            self.strike("briefly")
            self.conversation.hang_up(self.lane, reset=self.fault.do == "reset")


class Split(Effect):
    def meddle(self, data: bytes) -> None:
        self.strike()
        pieces = min(self.fault.pieces, len(data))
        for index in range(pieces):
            self.lane.space(_PIECE_GAP)
            self.onward(data[len(data) * index // pieces : len(data) * (index + 1) // pieces])


class Merge(Effect):
    def meddle(self, data: bytes) -> None:
        if self._held:
            self.strike()
        self.keep_back(data, self.fault.length)


class Drop(Effect):
    def meddle(self, data: bytes) -> None:
        self.strike("while waiting")


class Refuse(Effect):
    def meddle(self, data: bytes) -> None:
        refusal = None if self.has_struck else self.armed.refusal(self.exchange)
        if refusal:
            self.strike("briefly")
            self.conversation.answers.send(refusal)
            if is_http(self.exchange.request) and _CLOSES.search(refusal):
                self.conversation.hang_up(self.conversation.answers, reset=False)
        elif not self.has_struck:
            self.onward(data)


class WrongDate(Effect):
    def meddle(self, data: bytes) -> None:
        header = _DATE.match(data)
        date = parse_http_date(header[1].decode("latin-1")) if header else None
        if header and date is not None:
            self.strike()
            wrong = format_http_date(date + (self.fault.by or 0)).encode()
            data = data[: header.start(1)] + wrong + data[header.end(1) :]
        self.onward(data)


class Lose(Effect):
    def meddle(self, data: bytes) -> None:
        if self._writes + 1 == self.fault.packet:
            self.strike("while waiting")
        else:
            self.onward(data)


class Reorder(Effect):
    def meddle(self, data: bytes) -> None:
        if self._writes + 1 == self.fault.packet:
            self.keep_back(data, _REORDER_WAIT)
            return
        self.onward(data)
        if self._held:
            self.strike()
            self.flush()


class Punch(Effect):
    def meddle(self, data: bytes) -> None:
        if not self.has_struck:
            self.strike()
            self.armed.punch()
        self.onward(data)


class Crash(Effect):
    """What the daemon had sent still arrives; what was on its way to it does not."""

    def meddle(self, data: bytes) -> None:
        victim = self.fault.do.removeprefix("crash_")
        is_sender = self.fault.of == victim and self.lane is self.conversation.outward
        if is_sender:
            self.onward(data)
        if not self.has_struck and self.armed.crash(victim):
            self.strike()
        if not is_sender:
            self.onward(data)


EFFECTS: dict[Mishap, type[Effect]] = {
    "delay": Delay,
    "stall": Sever,
    "reset": Sever,
    "cut": Sever,
    "split": Split,
    "merge": Merge,
    "drop_request": Drop,
    "drop_answer": Drop,
    "busy": Refuse,
    "error": Refuse,
    "wrong_date": WrongDate,
    "lose": Lose,
    "reorder": Reorder,
    "punch": Punch,
    "crash_connector": Crash,
    "crash_platform": Crash,
}
