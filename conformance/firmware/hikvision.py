"""Probes a Hikvision."""

from contextlib import suppress

from ...network.http_client import Answer
from ...timebase.moments import DAY, HOUR, MINUTE, Wall, instant_at, to_datetime
from ...timebase.zones import Change, RuleZone, Summer, format_offset, parse_posix
from ...wire.errors import WireError
from ...wire.hikvision.documents import XML, load_xml, texts_of
from ...wire.hikvision.status import status_fields
from ...wire.hikvision.times import (
    TimeSettings,
    decode_time_settings,
    encode_time_settings,
    format_time,
    parse_screen_time,
)
from ...wire.signing import parse_http_date
from .clocks import SHIFT, TOLERANCE, Loan, Reading, is_near, to_the_end
from .findings import Findings, Outcome
from .hikvision_log import HikvisionLog, Search, another_offset, entries_of
from .hikvision_stream import measure_streams
from .http_session import HttpSession, Rejected
from .paged_log import SAMPLE
from .polled import LogMark, PolledProbe, Punch

_TIME = "/ISAPI/System/time"
_SERIAL_ROUNDS = 10


def _summer_around(screen: Wall, offset: int) -> RuleZone:
    """A zone that is in summer time now, and shows the same screen."""
    start, end = (Change(to_datetime(screen + days * DAY).month, 2, 0, 2 * HOUR) for days in (-70, 70))
    return RuleZone(offset - HOUR, Summer(HOUR, start, end))


class HikvisionProbe(PolledProbe):
    _log: HikvisionLog

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._session = HttpSession(findings, _TIME)
        self._search = Search(self._session)
        self._zone: RuleZone | None = None
        self._label = 0

    async def open(self) -> bool:
        await self._session.open()
        device = await self._texts("/ISAPI/System/deviceInfo")
        self.findings.model = f"{device.get('model', '')} {device.get('firmwareVersion', '')}"
        return True

    async def close(self) -> None:
        await self._session.close()

    async def _texts(self, target: str) -> dict[str, str]:
        """Empty if it is not served."""
        answer = await self._session.ask("GET", target)
        return texts_of(load_xml(answer.body)) if answer.status == 200 else {}

    async def read(self) -> Reading:
        settings = decode_time_settings(await self._session.call("GET", _TIME))
        screen, label = parse_screen_time(settings.local_time or "")
        return Reading(screen, label, settings.ntp, settings.zone or "")

    async def _put(self, ntp: bool, time: str | None, zone: str) -> None:
        await to_the_end(
            self._session.call("PUT", _TIME, encode_time_settings(TimeSettings(ntp, time, zone or None)), XML)
        )

    async def set_by_hand(self, wanted: Reading) -> None:
        await self._put(False, format_time(wanted.screen, wanted.offset), wanted.zone)

    async def turn_ntp_on(self, zone: str) -> None:
        await self._put(True, None, zone)

    async def examine_zone(self, reading: Reading) -> None:
        findings, self._label = self.findings, reading.offset or 0
        try:
            zone = self._zone = parse_posix(reading.zone)
        except ValueError:
            findings.decide("zone-format", False, f"the zone is {reading.zone[:80]!r}")
            findings.decide("offset-matches-zone", None, "the zone cannot be read")
            return
        findings.decide("zone-format", True, f"the zone is {reading.zone}")
        self._label = zone.offset_for(reading.screen) if reading.offset is None else reading.offset
        findings.decide("offset-matches-zone", *self._offset_against(zone, reading))
        findings.decide("summer-offset", *self._summer_offset(zone, reading))
        await self._measure_date(reading)

    def _offset_against(self, zone: RuleZone, reading: Reading) -> Outcome:
        if reading.offset is None:
            return False, "the clock prints no offset"
        right = zone.offset_for(reading.screen)
        ok = zone.offset_at(instant_at(reading.screen, reading.offset)) == reading.offset
        seen = f"the clock prints {format_offset(reading.offset)}, and {reading.zone} gives"
        return ok, f"{seen} {'the same' if ok else format_offset(right)}"

    def _summer_offset(self, zone: RuleZone, reading: Reading) -> Outcome:
        first = zone.instant(reading.screen)
        if zone.standard in (zone.offset_at(first), zone.offset_at(first + HOUR)):
            return None, "it is not summer time on the terminal, so it needs --allow-writes"
        ok, seen = self._offset_against(zone, reading)
        if ok or reading.offset == zone.standard:
            self.findings.measure("dst_label", "correct" if ok else "standard_only")
        return ok, seen

    async def _measure_date(self, reading: Reading) -> None:
        date = parse_http_date((await self._session.ask("GET", _TIME)).headers.get("Date", ""))
        for name, offset in (("screen", 0), ("gmt", self._label)):
            if self._label and date is not None and abs(date - instant_at(reading.screen, offset)) < 10 * MINUTE:
                self.findings.measure("date_header", name)

    async def log_mark(self) -> LogMark:
        """The last by time need not have the highest serial."""
        total = (await self._search.page(0, 1)).total
        events, newest = (await self._search.page(max(0, total - 1), 1)).events, 0
        for _ in range(_SERIAL_ROUNDS):
            newest = max([newest, *(event.serial for event in events)])
            try:
                events = await self._search.after(newest)
            except Rejected:
                break
            if not events:
                break
        return LogMark(total, newest)

    async def punches_after(self, mark: LogMark) -> list[Punch]:
        events = await self._search.after(mark.newest)
        return [Punch((each.digits,), each.direction) for each in events if each.is_punch and each.digits is not None]

    async def await_punch(self, mark: LogMark) -> list[Punch]:
        """A search is left open across the punch, and is then asked for the place where the punch would be."""
        search_id = self._search.new_id()
        await self._search.page(0, 1, search_id)
        punches = await super().await_punch(mark)
        if punches and mark.records and (await self._search.page(0, 1)).total > mark.records:
            is_live = bool((await self._search.page(mark.records, 1, search_id)).events)
            self.findings.measure("paging", "live" if is_live else "frozen")
        return punches

    async def examine_log(self) -> None:
        count = (await self._search.page(0, 1)).total
        self._log = HikvisionLog(self.findings, count, self._search, self._zone, self._label)
        await self._log.examine()
        if self.guided:
            self.findings.switches.setdefault("attendance_status", "undefined")

    async def test_clock(self, loan: Loan) -> None:
        findings = self.findings
        if loan.found.offset is not None and self._zone:
            await findings.judge("set-offset", self._set_in_another_offset(loan, loan.found.offset))
            await findings.judge("summer-offset", self._set_summer_zone(loan, self._zone))
            with suppress(Rejected):
                await self._measure_relabelling(loan)
        with suppress(Rejected):
            await self._measure_set_under_ntp(loan)

    async def _set_in_another_offset(self, loan: Loan, own: int) -> Outcome:
        other = another_offset(own)
        try:
            await loan.set(loan.as_found(2 * SHIFT + other - own)._replace(offset=other))
        except Rejected:
            self.findings.measure("set_offset", "reject")
            return True, "it was refused"
        moved = await loan.shift()
        if is_near(moved, 2 * SHIFT):
            self.findings.measure("set_offset", "convert")
            return True, "it was converted"
        if is_near(moved, 2 * SHIFT + other - own):
            self.findings.measure("set_offset", "digits")
            return False, "its digits were taken as they stood"
        return False, f"it was answered OK, and left the screen {moved} s off"

    async def _set_summer_zone(self, loan: Loan, own: RuleZone) -> Outcome:
        now = loan.as_found()
        offset = own.offset_for(now.screen)
        zone = _summer_around(now.screen, offset)
        try:
            await loan.set(now._replace(offset=None, zone=zone.posix()))
        except Rejected:
            return None, f"the terminal refused the zone {zone.posix()}"
        reading = await self.read()
        if reading.zone != zone.posix():
            return None, f"the terminal did not keep the zone {zone.posix()}"
        return self._summer_offset(zone, reading)

    async def _measure_relabelling(self, loan: Loan) -> None:
        old = next((event for event in self._log.events if event.label is not None), None)
        if old and old.label is not None:
            offset = another_offset(old.label, 2 * HOUR)
            await loan.set(loan.as_found()._replace(offset=offset, zone=RuleZone(offset).posix()))
            page = await self._search.page(0, 1, beginSerialNo=old.serial, endSerialNo=old.serial)
            if (await self.read()).offset == offset and [event.serial for event in page.events] == [old.serial]:
                self.findings.measure("relabel_history", page.events[0].label == offset)

    async def _measure_set_under_ntp(self, loan: Loan) -> None:
        await loan.set(loan.as_found())
        await self.turn_ntp_on(loan.found.zone)
        synced = await self.read()
        await self._put(True, format_time(synced.screen + SHIFT, synced.offset), synced.zone)
        has_moved = (await self.read()).screen - synced.screen > SHIFT / 2
        self.findings.measure("ntp_set", "until_sync" if has_moved else "ignore")

    async def examine_the_rest(self) -> None:
        findings, search = self.findings, self._search
        if self.plan.allow_writes:  # each setting of the clock was logged, and some went back
            total = (await search.page(0, 1)).total
            self._log.measure_order(entries_of(await search.all_from(max(0, total - SAMPLE))))
        findings.measure("search_id_max", await search.longest_id())
        bare = format_time(self.plan.zone.wall(self.plan.clock.now()), None)
        findings.measure("bare_bounds", "digits" if await search.accepts(startTime=bare, endTime=bare) else "reject")
        zulu = f"{bare}Z"
        findings.measure("z_bounds", "accept" if await search.accepts(startTime=zulu, endTime=zulu) else "reject")
        status = await self._texts("/ISAPI/System/status")
        findings.measure("status_endpoint", "served" if status else 404)
        with suppress(WireError):
            await self._measure_quiet_syncs(status.get("deviceUpTime", ""))
        if self.plan.streams:
            await measure_streams(findings, self._session, has_news=bool(self.guided))
        await findings.judge("nonce-renewed", self._session.wear_a_nonce(self._measure_nonce))
        if self.plan.allow_writes:
            await findings.judge("wrong-password", self._session.try_wrong_password(self._read_refusal))

    async def _measure_quiet_syncs(self, up_for: str) -> None:
        """A terminal that is on time under NTP has synced, once it has been up for an interval."""
        reading, interval = self.reading, (await self._texts(f"{_TIME}/ntpServers/1")).get("synchronizeInterval", "")
        if not (reading and reading.ntp and up_for[:12].isdecimal() and interval[:12].isdecimal()):
            return
        on_time = self.findings.checks.get("stated-instant")
        if on_time and on_time.ok and int(up_for[:12]) > int(interval[:12]) * MINUTE + TOLERANCE:
            self.findings.measure("ntp_noise", bool((await self._search.page(0, 1, major=3, minor=1029)).events))

    def _measure_nonce(self, uses: int | None) -> None:
        self.findings.measure("nonce_uses", uses or "unlimited")

    def _read_refusal(self, answer: Answer) -> bool:
        fields = status_fields(answer.body)
        tries_left = str(fields.get("retryLoginTime"))[:6]
        if tries_left.isdecimal():
            self.findings.measure("lockout", int(tries_left) + 1)
        if fields.get("lockStatus") == "lock":
            self.findings.notes.append("One wrong password has locked this PC out of the terminal for a while.")
        return fields.get("lockStatus") != "lock"
