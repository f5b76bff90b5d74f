"""Probes an ADMS terminal, as its server."""

import asyncio
from collections.abc import Callable

from ...connector.readers.reader import TerminalError
from ...timebase.durations import spell_duration
from ...wire.zkteco.adms.uploads import ATTLOG, decode_punches
from ...wire.zkteco.times import encode_time
from .adms_server import ERROR_DELAY, AdmsServer, Request
from .checks import WRITES
from .clocks import SHIFT, is_near, to_the_end
from .findings import Findings, Outcome
from .plan import PUNCH_NOW
from .pushed import MOST_ACKNOWLEDGEMENTS, Stamp, screen_in

_QUIET = 6 * ERROR_DELAY  # with no upload for this long, there is nothing to send
_LAST_ANSWER = 0.05  # of wire time, for it to be written


class AdmsProbe(AdmsServer):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._seen: dict[str, Stamp] = {}  # by line
        self._has_called = False
        self._quiet: float = _QUIET

    async def run(self) -> None:
        address = await self.server.listen(self.plan.network, self.plan.address)
        try:
            self.announce(address)
            await (self._examine() if self.plan.allow_writes else self._overhear())
        finally:
            await asyncio.sleep(_LAST_ANSWER)
            await self.server.close()

    def _note(self, request: Request) -> None:
        findings, self._has_called = self.findings, True
        if request.is_handshake:
            options, version = request.query.get("options"), request.query.get("pushver", "")
            findings.model = f"ADMS {version}"
            findings.decide(
                "handshake", options == "all", f"it asks for {'all' if options == 'all' else 'other'} options"
            )
        if not self.is_upload(request):
            return
        if not (request.body or b"").endswith(b"\n"):
            findings.decide("framing", False, "the last line of an upload does not end")
        stamps = [Stamp(screen_in(punch.time), request.at) for punch in decode_punches(request.body or b"")]
        for line, stamp in zip(request.lines, stamps, strict=True):
            if self._seen.setdefault(line, stamp) is stamp:
                self.stamps.append(stamp)
        findings.measure("fields", request.lines[0].count("\t") + 1)
        findings.measure("content_type", request.has_content_type)
        if times := {str(encode_time(stamp.screen)) for stamp in stamps if stamp.screen is not None}:
            findings.measure("stamp", "time" if request.query.get("Stamp") in times else "pointer")

    async def _overhear(self) -> None:
        request = await self.next_by(self.after(self.plan.wait))
        if request is None:
            raise TerminalError(f"no terminal called within {self.wait_text}")
        self._note(request)
        self.refuse(request)
        self.findings.excuse = f"an answer to the handshake sets the clock, so it needs {WRITES} and --zone"
        self.findings.decide("framing", True, "the one request was whole")

    async def _next_upload(self, seconds: float, until: Callable[[], bool] = lambda: False) -> Request | None:
        deadline = self.after(seconds)
        while not until() and (request := await self.next_by(deadline)):
            self._note(request)
            if self.is_upload(request):
                return request
            if request.table == ATTLOG:
                self.acknowledge(request)
            else:
                self.answer_routine(request)
        return None

    async def _examine(self) -> None:
        findings = self.findings
        upload = await self._next_upload(self.plan.wait, lambda: self.polls > 1)
        if not self._has_called:
            raise TerminalError(f"no terminal called within {self.wait_text}")
        findings.notes.append(f"The terminal was given this PC's time in {self.plan.zone}, and keeps it.")
        if upload is None:
            self.plan.say(PUNCH_NOW)
            upload = await self._next_upload(self.plan.wait)
        if upload is None:
            findings.excuse = f"no punch came within {self.wait_text}"
        elif (again := await self._withhold(upload)) and await self._let_go(again):
            await self._test_clock()
        if "clock-set" not in findings.checks:
            findings.decide("clock-set", None, "only a new punch shows the clock, so it needs --punch")
        self.judge_records()

    async def _withhold(self, upload: Request) -> Request | None:
        """Returns the upload when it comes again. Newer punches may have joined it."""
        findings, deadline, polls = self.findings, self.after(self.plan.wait), self.polls
        self.refuse(upload)
        first, is_alive = upload.lines[0], False
        while (again := await self._next_upload(deadline - self.clock.monotonic())) and first not in again.lines:
            findings.decide("holds-batches", False, "later punches came while the first were refused")
            self.refuse(again)
            is_alive = True
        if again is None:
            self.judge_no_resend("upload", is_alive=is_alive or self.polls > polls)
        elif missing := len(set(upload.lines) - set(again.lines)):
            findings.decide("resends", False, f"it came again without {missing} of its {len(upload.lines)} lines")
        else:
            self._quiet = max(_QUIET, 1.5 * (again.at - upload.at))
            findings.decide("resends", True, f"it came again after {spell_duration(again.at - upload.at)}")
        return again

    async def _let_go(self, upload: Request) -> bool:
        """True if the clock tests can follow."""
        findings, held_until, polls = self.findings, self.clock.monotonic(), self.polls
        for count in range(MOST_ACKNOWLEDGEMENTS):
            acknowledged_at = self.acknowledge(upload, counted=count > 0)
            following = await self._next_upload(self._quiet)
            if following is None or following.lines[0] != upload.lines[0]:
                break
            upload = following
        else:
            findings.decide("moves-on", False, f"an upload still came after {MOST_ACKNOWLEDGEMENTS} acknowledgements")
            return False
        if following is None and self.polls == polls:
            findings.decide("moves-on", None, "the terminal fell silent")
            return False
        findings.decide(
            "moves-on", True, "the upload did not come again" if following is None else "the next one followed"
        )
        findings.measure("ok", "strict" if count else "lenient")
        if following and self.was_waiting(self._seen[following.lines[0]], held_until):
            findings.decide(
                "holds-batches", True, "the next upload was waiting, and came only after the acknowledgement"
            )
            findings.measure("batch_size", len(upload.lines))
            findings.measure_time("batch_gap", following.at - acknowledged_at)
        else:
            findings.decide("holds-batches", None, "no other upload was waiting")
        while following and self.plan.punch == "always":
            upload = following
            self.acknowledge(upload)
            if (following := await self._next_upload(self._quiet)) and following.lines[0] == upload.lines[0]:
                findings.decide("moves-on", False, "a later upload came again after it was acknowledged")
                return False
        if following:
            self.refuse(following)
        return self.plan.punch == "always"

    async def _screen_error(self) -> int | None:
        """Lets the terminal take the date and any commands, then reads its screen from a punch."""
        polls = self.polls
        while upload := await self._next_upload(self.plan.wait, lambda: self.polls > polls + 1):
            self.acknowledge(upload)
        idle_at = self.clock.monotonic()
        self.plan.say(PUNCH_NOW)
        if (upload := await self._next_upload(self.plan.wait)) is None:
            return None
        self.acknowledge(upload)
        stamp = self._seen[upload.lines[-1]]
        if "screen-time" not in self.findings.checks:
            self.judge_screen(stamp, idle_at)
        return None if stamp.screen is None else stamp.screen - self.plan.zone.wall(self.instant_of(upload.at))

    async def _test_clock(self) -> None:
        findings = self.findings
        findings.decide("clock-set", None, f"no punch came within {self.wait_text}")
        if (found := await self._screen_error()) is None:
            return
        findings.steps.add(WRITES)
        self.plan.say("Testing the clock. The next two punches will be stamped a few minutes late.")
        try:
            self.date_shift = SHIFT
            if (by_date := await self._screen_error()) is None:
                return
            follows = is_near(by_date, SHIFT) and not is_near(by_date, found)
            findings.measure("follows_date", follows)
            self.date_shift = None
            self.set_screen = found + 2 * SHIFT
            if (by_command := await self._screen_error()) is None:
                return
            obeys = is_near(by_command, found + 2 * SHIFT)
            findings.measure("set_time", "obeyed" if obeys else "ignored")
            ways = [way for way, works in (("`Date`", follows), ("`SET OPTION`", obeys)) if works]
            findings.decide(
                "clock-set", bool(ways), f"the screen follows {' and '.join(ways) or 'nothing that was sent'}"
            )
        finally:
            await to_the_end(self._put_back(found))

    async def _put_back(self, error: int) -> None:
        """The clock cannot be read back, so this goes by the terminal's answer to the command."""
        self.date_shift, self.set_screen, self.is_set = 0, error, False
        deadline = self.after(_QUIET)
        while upload := await self._next_upload(deadline - self.clock.monotonic(), lambda: self.is_set):
            self.refuse(upload)
        self.findings.decide("clock-restored", *self._restored())

    def _restored(self) -> Outcome:
        switches = self.findings.switches
        if not self.is_set:
            return False, "the terminal stopped calling. SET THE CLOCK BY HAND"
        if not self.was_refused or switches.get("follows_date"):
            return True, "the terminal took the time"
        if switches.get("set_time") == "ignored":
            return True, "nothing that was sent moved the clock"
        return False, "the terminal refused to set its clock back. SET THE CLOCK BY HAND"
