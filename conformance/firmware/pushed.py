"""What the probes of the two kinds that push have in common."""

from collections import deque
from typing import Generic, NamedTuple, TypeVar

from ...connector.readers.reader import TerminalError
from ...network.interface import Address
from ...timebase.clock import Alarm
from ...timebase.durations import spell_duration
from ...timebase.moments import Instant, Wall, parse_wall
from .clocks import screen_against_pc
from .findings import Findings

Item = TypeVar("Item")

MOST_ACKNOWLEDGEMENTS = 3  # of one record or upload
_AT_ONCE = 5  # seconds in which nobody could have made a punch to order
_MOST_WAITING = 1000


class Stamp(NamedTuple):
    """A punch's time, and when it first arrived."""

    screen: Wall | None
    arrived: float


def screen_in(text: str) -> Wall | None:
    try:
        return parse_wall(text) if text.count(":") == 2 else None
    except ValueError:
        return None


class PushProbe(Generic[Item]):
    """It talks to one terminal: the one that is named, or else the first to call."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.plan = findings.plan
        self.clock = findings.plan.clock
        self.stamps: list[Stamp] = []
        self._serial = self.plan.serial
        self._strangers = False
        self._waiting: deque[Item] = deque(maxlen=_MOST_WAITING)
        self._news = Alarm(self.clock)
        self._failure: str | None = None

    def announce(self, address: Address) -> None:
        self.plan.say(f"Listening on {address}. Set that as the terminal's server.")

    def is_ours(self, serial: str) -> bool:
        self._serial = self._serial or serial
        if serial != self._serial and not self._strangers:
            self._strangers = True
            self.findings.notes.append("Another terminal called too, and was not answered. Choose one with --serial.")
        return serial == self._serial

    def put(self, item: Item) -> None:
        self._waiting.append(item)
        self._news.ring()

    def give_up(self, seen: str) -> None:
        self.findings.decide("framing", False, seen)
        self._failure = "the terminal's messages cannot be understood"
        self._news.ring()

    async def next_by(self, deadline: float) -> Item | None:
        while not (self._waiting or self._failure) and (left := deadline - self.clock.monotonic()) > 1e-3:
            await self._news.sleep(left)
        if self._failure:
            raise TerminalError(self._failure)
        return self._waiting.popleft() if self._waiting else None

    def after(self, seconds: float) -> float:
        return self.clock.monotonic() + seconds

    @property
    def wait_text(self) -> str:
        return spell_duration(self.plan.wait)

    def keep(self, message: bytes) -> None:
        """Must return before the message is acknowledged."""
        assert self.plan.allow_writes and self.plan.keep
        self.plan.keep(message)

    def was_waiting(self, stamp: Stamp, acknowledged_at: float) -> bool:
        """Whether a punch had been made by then. None arrives before it is made, which bounds the screen's error."""
        if stamp.arrived - acknowledged_at <= _AT_ONCE:
            return True
        delays = [each.arrived - int(each.screen) for each in self.stamps if each.screen is not None]
        return stamp.screen is not None and int(stamp.screen) + min(delays) < acknowledged_at

    def instant_of(self, moment: float) -> Instant:
        return self.clock.now() - (self.clock.monotonic() - moment)

    def judge_no_resend(self, what: str, *, is_alive: bool) -> None:
        """Only a terminal that kept calling is blamed."""
        seen = f"it did not come again within {self.wait_text}{', though the terminal kept calling' * is_alive}"
        self.findings.decide("resends", False if is_alive else None, seen)
        self.findings.excuse = f"the {what} was not sent again"

    def judge_screen(self, stamp: Stamp, idle_at: float) -> None:
        """For a punch that came after the terminal was seen to have nothing to send."""
        if stamp.screen is not None:
            span = self.instant_of(idle_at), self.instant_of(stamp.arrived)
            self.findings.decide("screen-time", *screen_against_pc(self.findings, stamp.screen, *span))

    def judge_records(self) -> None:
        findings = self.findings
        if self.stamps:
            bad = sum(stamp.screen is None for stamp in self.stamps)
            findings.decide("record-times", not bad, f"{bad} of {len(self.stamps)} punches have an impossible date")
        if "screen-time" not in findings.checks:
            findings.decide("screen-time", None, "only a new punch shows the clock: use --allow-writes and --punch")
        findings.decide("framing", True, "every message was whole")
