"""Probes an XML push terminal, as its server."""

import itertools

from ...connector.readers.reader import TerminalError
from ...timebase.durations import spell_duration
from ...wire.push_terminal.messages import encode_acknowledgement
from .findings import Findings
from .plan import PUNCH_NOW
from .push_calls import Arrival, Call, measure_messages, measure_silent_calls
from .pushed import MOST_ACKNOWLEDGEMENTS, PushProbe, Stamp, screen_in
from .redaction import shown_fields

_MOST_TAKEN = 4  # records that a probe takes from the terminal's own server, unless it is to empty the queue
_QUIET = 5  # seconds after which a terminal that has not called is taken to have nothing to send


class PushTerminalProbe(PushProbe[Arrival]):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._calls: list[Call] = []
        self._first: Arrival | None = None
        self._records: dict[tuple[str, ...], Arrival] = {}  # each as it first came
        self._keepalives: list[float] = []  # since the last record
        self._resend = self.plan.wait
        self._successions: list[tuple[float, Arrival]] = []  # an acknowledgement's time, and the record after it
        self._released: set[tuple[str, ...]] = set()
        self._is_pipelined = False

    def _accept(self) -> Call:
        self._calls.append(Call(self.findings, self._take, self.give_up))
        return self._calls[-1]

    async def run(self) -> None:
        listener = await self.plan.network.listen(self._accept, self.plan.address)
        try:
            self.announce(listener.address)
            await self._examine()
        finally:
            listener.close()
            for call in self._calls:
                call.close()

    def _take(self, arrival: Arrival) -> None:
        if not self.is_ours(arrival.message.serial):
            return
        self.findings.frame(shown_fields(arrival.message.fields.items()), inbound=False)
        self._first = self._first or arrival
        if not arrival.is_keepalive and arrival.key not in self._records:
            self._records[arrival.key] = arrival
            self.stamps += [_stamp_of(arrival)] * arrival.is_punch
        self.put(arrival)

    def _acknowledge(self, arrival: Arrival, *, nul: bool = True) -> float:
        if not arrival.is_keepalive:
            self.keep(arrival.frame)
        reply = encode_acknowledgement(arrival.message)
        self.findings.frame(
            f"acknowledged TransID={arrival.message.trans_id:.12}{', with no NUL' * (not nul)}", inbound=True
        )
        arrival.call.send(reply if nul else reply.rstrip(b"\0"))
        return self.clock.monotonic()

    async def _next_record(self, seconds: float, *, most_keepalives: int | None = None) -> Arrival | None:
        deadline = self.after(seconds)
        self._keepalives = []
        while (arrival := await self.next_by(deadline)) and arrival.is_keepalive:
            if self.plan.allow_writes:
                self._acknowledge(arrival)
            self._keepalives.append(arrival.at)
            if len(self._keepalives) == most_keepalives:
                return None
        return arrival

    async def _examine(self) -> None:
        findings = self.findings
        record = await self._next_record(_QUIET, most_keepalives=1)
        if record is None and (record := await self._ask_for_punch()) and self.plan.allow_writes:
            self.plan.say("Punch now once more, so that a second record waits behind the first.")
        if any(call.lacks_nul for call in self._calls):
            self.give_up("a message does not end with a NUL")
        if self._first is None:
            raise TerminalError(f"no terminal sent a whole message within {self.wait_text}")
        if record is None:
            findings.excuse = f"no record came within {self.wait_text}"
        elif (held := await self._withhold(record)) and self.plan.allow_writes:
            await self._let_go(held)
        measure_messages(findings, self._first, list(self._records.values()))
        self._judge_ids()
        self.judge_records()

    async def _ask_for_punch(self) -> Arrival | None:
        """A record that follows a keepalive is a new one."""
        idle = self._keepalives
        self.plan.say(PUNCH_NOW)
        record = await self._next_record(self.plan.wait)
        if record and record.is_punch and (idle := idle + self._keepalives):
            self.judge_screen(_stamp_of(record), idle[-1])
        return record

    async def _withhold(self, record: Arrival) -> Arrival | None:
        """Returns the record when it comes again."""
        findings, deadline, is_alive = self.findings, self.after(self.plan.wait), False
        self.plan.say(f"A record has come. Waiting up to {self.wait_text} for it to be sent again.")
        while (again := await self._next_record(deadline - self.clock.monotonic())) and again.key != record.key:
            if again.key[:2] == record.key[:2]:
                findings.decide("resends", False, "the record came again with another time or user")
                return None
            findings.decide("holds-queue", False, "a later record came while the first was not acknowledged")
            self._is_pipelined = is_alive = True
        if again is None:
            self.judge_no_resend("record", is_alive=is_alive or bool(self._keepalives))
            return None
        self._resend = again.at - record.at
        findings.decide("resends", True, f"it came again after {spell_duration(self._resend)}")
        findings.measure_time("resend", self._resend)
        is_split = record.was_split or again.was_split
        findings.measure("delivery", "pipelined" if self._is_pipelined else "split" if is_split else "whole")
        measure_silent_calls(findings, self._calls)
        return again

    async def _let_go(self, record: Arrival) -> None:
        findings, held_until = self.findings, self.clock.monotonic()
        following = await self._release(record)
        is_next = following is not None and following.is_punch
        for taken in itertools.count(1) if self.plan.punch == "always" else range(1, _MOST_TAKEN):
            if following is None or findings.checks["moves-on"].ok is False:
                break
            is_second = taken == 1 and not self._is_pipelined
            following = await (self._try_without_nul(following) if is_second else self._release(following))
        if is_next and self.was_waiting(self.stamps[record.is_punch], held_until):
            findings.decide("holds-queue", True, "the next record was waiting, and came only after the acknowledgement")
        else:
            findings.decide("holds-queue", None, "no record was known to be waiting: punch twice before the probe")
        gaps = [each.at - at for at, each in self._successions if self.was_waiting(_stamp_of(each), at)]
        if gaps and not self._is_pipelined:
            findings.measure_time("record_gap", min(gaps))
        if following is None and findings.checks["moves-on"].ok:
            await self._examine_idle()

    async def _after_acknowledging(self, record: Arrival, *, nul: bool = True) -> Arrival | None:
        """The next record. A keepalive ends the wait only once a resend is overdue."""
        acknowledged_at = self._acknowledge(record, nul=nul)
        following = await self._next_record(1.5 * self._resend)
        if following is None and not self._keepalives:
            following = await self._next_record(self.plan.wait, most_keepalives=1)
        if following and nul:
            self._successions.append((acknowledged_at, following))
        if following and following.key != record.key and not self._is_pipelined:
            self.findings.measure("connection", "held" if following.call is record.call else "per_record")
        return following

    async def _release(self, record: Arrival) -> Arrival | None:
        findings = self.findings
        for count in range(1, MOST_ACKNOWLEDGEMENTS + 1):
            following = await self._after_acknowledging(record)
            if following is None and not self._keepalives:
                if "moves-on" not in findings.checks:
                    findings.decide("moves-on", None, "the terminal fell silent: punch twice before the probe")
                return None
            if following and following.key in self._released:
                findings.decide("moves-on", False, "an acknowledged record came again after a later one")
                return None
            if following is None or following.key != record.key:
                self._released.add(record.key)
                findings.decide(
                    "moves-on", True, f"{'a keepalive' if following is None else 'the next record'} followed"
                )
                if record.is_punch:
                    findings.decide("no-repeats", count == 1, f"a punch took {count} of them")
                    findings.measure("repeats", count > 1)
                return following
            record = following
        findings.decide("moves-on", False, f"a record still came after {MOST_ACKNOWLEDGEMENTS} acknowledgements")
        return None

    async def _try_without_nul(self, record: Arrival) -> Arrival | None:
        following = await self._after_acknowledging(record, nul=False)
        is_again = following is not None and following.key == record.key
        if following or self._keepalives:
            is_resend = following is not None and is_again and abs(following.at - record.at - self._resend) < 1
            self.findings.measure("reply", "strict" if is_resend else "nul_optional")
        return await self._release(following) if following and is_again else following

    async def _examine_idle(self) -> None:
        findings, first = self.findings, self._keepalives
        record = await self._next_record(self.plan.wait, most_keepalives=1) if first else None
        if first and self._keepalives:
            findings.measure_time("keepalive", self._keepalives[0] - first[-1])
        elif not first:
            findings.measure_time("keepalive", 0)
        if self.plan.punch == "always" and record is None:
            idle_at = self.clock.monotonic()
            if (record := await self._ask_for_punch()) and record.is_punch:
                self.judge_screen(_stamp_of(record), idle_at)
                findings.measure("attend_stat", {"out": "duty_off"}.get(record.message.direction, "blank"))
                await self._release(record)

    def _judge_ids(self) -> None:
        ids = [record.message.trans_id for record in self._records.values() if record.is_punch]
        if not all(ids):
            self.findings.decide("record-ids", False, "a punch has none")
        elif len(ids) > 1:
            self.findings.decide(
                "record-ids", len(set(ids)) == len(ids), f"{len(ids)} punches have {len(set(ids))} ids"
            )
        elif ids:
            self.findings.decide("record-ids", None, "only one punch came, and more need --allow-writes")


def _stamp_of(arrival: Arrival) -> Stamp:
    return Stamp(screen_in(arrival.message.time), arrival.at)
