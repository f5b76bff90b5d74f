"""What a probe has found out so far."""

import re
from collections import deque
from collections.abc import Awaitable

from pydantic import ValidationError

from ...reports.model import Check, WireFrame
from ...timebase.durations import format_duration
from ...wire.errors import WireError
from .checks import CHECKS, PUNCH, WRITES, Definition
from .plan import Plan
from .switches import FIRMWARE

Outcome = tuple[bool | None, str]  # whether a check holds, and what was seen

_FRAMES_KEPT = 60
_EXCERPT = re.compile(r"""[:\s]*\b(?:bytearray\()?b['"].*""", re.DOTALL)


def plain(error: Exception) -> str:
    """A decoder's complaint without the bytes that it quotes, which may hold a name."""
    return _EXCERPT.sub("", str(error)) or type(error).__name__


class Findings:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.model = ""
        self.checks: dict[str, Check] = {}
        self.switches: dict[str, object] = {}
        self.notes: list[str] = []
        self.obstacle = ""  # why the probe did not finish
        self.excuse = "the probe did not get this far"  # for the checks that were never tried
        self.steps = {WRITES} if plan.allow_writes and plan.kind != "zkteco_adms" else set()
        self.steps |= {PUNCH} if plan.punch == "always" else set()
        self._started = plan.clock.monotonic()
        self._frames: deque[WireFrame] = deque(maxlen=_FRAMES_KEPT)
        self._is_spent = False  # a check has taken the frames, so the next frame starts a new exchange

    def frame(self, text: str, *, inbound: bool) -> None:
        """`text` goes into the reports as it is. `inbound` is towards the terminal."""
        if self._is_spent:
            self._frames.clear()
            self._is_spent = False
        self._frames.append(WireFrame(self.plan.clock.monotonic() - self._started, "terminal", inbound, text))

    def decide(self, id: str, ok: bool | None, seen: str) -> None:
        """The check takes the latest exchange as its evidence. A failure is never overwritten."""
        if id not in self.checks or self.checks[id].ok is not False:
            self.checks[id] = _check(CHECKS[id], ok, seen, list(self._frames))
        self._is_spent = True

    async def judge(self, id: str, test: Awaitable[Outcome]) -> bool:
        """An answer that cannot be understood fails the check."""
        self._is_spent = True
        try:
            self.decide(id, *await test)
        except WireError as error:
            self.decide(id, False, plain(error))
        return bool(self.checks[id].ok)

    def measure(self, switch: str, value: object) -> None:
        try:
            FIRMWARE[self.plan.kind].model_validate({switch: value})
        except ValidationError:
            self.notes.append(f"{switch} was measured as {value!s:.40}, which no twin can be given")
        else:
            self.switches[switch] = value

    def measure_time(self, switch: str, seconds: float) -> None:
        """Digits that are only jitter are dropped."""
        self.measure(switch, format_duration(round(seconds, 0 if seconds >= 10 else 1 if seconds >= 1 else 2)))

    def all_checks(self) -> list[Check]:
        return [
            self.checks.get(each.id) or _check(each, None, self._why_not_tried(each), [])
            for each in CHECKS.values()
            if self.plan.kind in each.kinds and (not each.only_with or each.only_with in self.steps)
        ]

    def _why_not_tried(self, definition: Definition) -> str:
        return f"it needs {WRITES}" if definition.needs and not self.plan.allow_writes else self.excuse


def _check(definition: Definition, ok: bool | None, seen: str, wire: list[WireFrame]) -> Check:
    return Check(definition.id, ok, seen, definition.level, definition.expected, wire)
