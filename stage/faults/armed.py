"""A fault that waits for its request, and its dealings with the stage."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...scenarios.faults import DATAGRAM_ONLY, STREAM_ONLY, Fault
from ...scenarios.steps import Punch
from ...wire.http_reply import http_reply, request_line
from ..history import Span
from .effects import Exchange
from .requests import is_http, pattern_for

if TYPE_CHECKING:
    from ..stage import Stage

PlayPunch = Callable[["Stage", Punch], object]

_INSTANT = 0.01  # a spoilt request takes no scenario time, yet must not pass for a fair chance to read
_SECOND_TRY = 10  # seconds until someone who found the terminal disabled tries again


def arm_fault(stage: "Stage", fault: Fault, play_punch: PlayPunch) -> None:
    armed = ArmedFault(stage, fault, play_punch)
    stage.unfired[armed] = str(fault)
    stage.link(fault.of).arm(armed)


class ArmedFault:
    def __init__(self, stage: "Stage", fault: Fault, play_punch: PlayPunch) -> None:
        self.stage = stage
        self.fault = fault
        self._play_punch = play_punch
        self._link = stage.link(fault.of)
        self._station = stage.stations.get(fault.of)
        self._pattern = pattern_for(fault.request)
        self._seen = self._strikes = 0

    @property
    def is_live(self) -> bool:
        return self in self._link.faults

    def _is_sideline(self, *, pushed: bool) -> bool:
        """Whether this is a push by a terminal that can be polled as well."""
        return pushed and self._station is not None and self._station.facts.polled

    def name_of(self, request: bytes, *, pushed: bool) -> str | None:
        name = self._station.simulator.request_name(request) if self._station else request_line(request)
        return f"{name} (pushed)" if name and self._is_sideline(pushed=pushed) else name

    def picks(self, name: str, *, is_stream: bool) -> bool:
        """Counts the request, and says whether its turn has come."""
        if self.fault.do in (DATAGRAM_ONLY if is_stream else STREAM_ONLY) or not self._pattern.search(name):
            return False
        self._seen += 1
        return self._seen >= self.fault.nth

    def happened(self, exchange: Exchange) -> None:
        self.stage.unfired.pop(self, None)
        self._link.remark(f"fault: {self.fault.do} at {exchange.name}")
        if self.fault.do == "wrong_date":
            self.stage.history.forged_dates.append((self.fault.of, self.stage.world.now()))
        self._strikes += 1
        if self._strikes == self.fault.times:
            self._link.disarm(self)

    def hinder(self, exchange: Exchange) -> Span | None:
        """Records a spoilt attempt, unless the connector can read just as well without it."""
        if exchange.name == "exit" or self._is_sideline(pushed=exchange.conversation.ends.pushed):
            return None
        now = self.stage.world.now()
        span = Span(self.fault.of, now, now + _INSTANT, self.fault.do.replace("_", " "))
        self.stage.history.spans.append(span)
        return span

    def refusal(self, exchange: Exchange) -> bytes | None:
        busy = self.fault.do == "busy"
        station = None if exchange.conversation.ends.pushed else self._station
        own = station.simulator.refusal(exchange.request, busy=busy) if station else None
        if own or not is_http(exchange.request):
            return own
        return http_reply(503 if busy else 500, ["Content-Length: 0", "Connection: close"])

    def punch(self) -> None:
        stage = self.stage
        step = Punch.model_construct(terminal=self.fault.of, user=self.fault.user or "")
        if stage.stations[self.fault.of].terminal.enabled:
            self._play_punch(stage, step)
        else:
            stage.world.cue(stage.world.monotonic() + _SECOND_TRY, lambda: self._play_punch(stage, step))

    def crash(self, victim: str) -> bool:
        """False if that daemon is not running."""
        daemon = self.stage.daemon(victim)
        if daemon is None or not daemon.kill():
            return False
        self.stage.world.hold(self.stage.take_down(victim, "crash", self.fault.down_for))
        return True
