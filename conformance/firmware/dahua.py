"""Probes a Dahua."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote

from ...connector.readers.reader import TerminalError
from ...network.http_client import Answer, HttpFailure
from ...timebase.moments import Instant, Wall, to_datetime
from ...timebase.zones import RuleZone
from ...wire.dahua import cgi, zones
from ...wire.dahua.records import DIRECTIONS, METHODS, Row
from ...wire.errors import WireError
from ...wire.hikvision.documents import load_json
from .clocks import SHIFT, Loan, Reading, to_the_end
from .dahua_log import DahuaLog, Finder
from .findings import Findings, Outcome
from .http_session import HttpSession, Rejected
from .paged_log import SAMPLE
from .polled import LogMark, PolledProbe, Punch
from .streams import watching

_TIME = cgi.encode_target("global", "getCurrentTime", {})
_STREAM = "/cgi-bin/eventManager.cgi?action=attach&codes=[All]"
_FACE_EVENT = re.compile(rb"Code=(AccessControl|_DoorFace_);")
_FRESH = 600  # a punch that was asked for is no older than this


class DahuaProbe(PolledProbe):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._session = HttpSession(findings, _TIME)
        self._finder = Finder(findings, self._session)
        self._zone: RuleZone | None = None
        self._new_rows: list[Row] = []

    async def open(self) -> bool:
        await self._session.open()
        with suppress(Rejected):
            model, version = (
                await self._lines("magicBox", "getDeviceType"),
                await self._lines("magicBox", "getSoftwareVersion"),
            )
            self.findings.model = f"{model.get('type', '')} {version.get('version', '')}"
        await self.findings.judge("zone-format", self._read_zone())
        return True

    async def close(self) -> None:
        await self._session.close()

    async def _ask(self, name: str, action: str, **parameters: object) -> Answer:
        return await self._session.ask("GET", cgi.encode_target(name, action, parameters))

    async def _lines(self, name: str, action: str, parameters: Mapping[str, object] = {}) -> dict[str, str]:
        return cgi.decode_lines(await self._session.call("GET", cgi.encode_target(name, action, parameters)))

    async def _settings(self, table: str) -> dict[str, str]:
        lines = await self._lines("configManager", "getConfig", {"name": table})
        return {key.removeprefix("table."): value for key, value in lines.items()}

    async def _read_zone(self) -> Outcome:
        self._zone = zones.decode_zone(await self._settings("NTP") | await self._settings("Locales"))
        return True, f"the zone is {self._zone}"

    async def read(self) -> Reading:
        """The probe never writes the zone, so it is read once."""
        ntp, zone = zones.decode_flag(await self._settings("NTP"), "NTP.Enable"), self._zone
        text = (await self._lines("global", "getCurrentTime")).get("result", "")
        screen = cgi.decode_time(text)
        digits = to_datetime(screen)
        if min(digits.month, digits.day, digits.hour) < 10:
            self.findings.measure("padded_time", text == cgi.encode_time(screen))
        return Reading(screen, zone.offset_for(screen) if zone else None, ntp, str(zone or "unknown"))

    async def _write(self, name: str, action: str, parameters: Mapping[str, object]) -> None:
        await to_the_end(self._session.call("GET", cgi.encode_target(name, action, parameters)))

    async def _set_screen(self, screen: Wall) -> None:
        await self._write("global", "setCurrentTime", {"time": cgi.encode_time(screen)})

    async def set_by_hand(self, wanted: Reading) -> None:
        await self._write("configManager", "setConfig", {"NTP.Enable": "false"})
        await self._set_screen(wanted.screen)

    async def turn_ntp_on(self, zone: str) -> None:
        await self._write("configManager", "setConfig", {"NTP.Enable": "true"})

    async def test_clock(self, loan: Loan) -> None:
        with suppress(Rejected):
            await self.turn_ntp_on(loan.found.zone)
            synced = (await self.read()).screen
            await self._set_screen(synced + SHIFT)
            self.findings.measure("ntp_set", "undone" if (await self.read()).screen - synced > SHIFT / 2 else "ignored")
            # Firmware may ignore a small correction, so the way back is a long one.
            await loan.set(loan.as_found(SHIFT))

    async def log_mark(self) -> LogMark:
        size = await self._finder.size()
        rows = await self._finder.rows("doSeekFind", offset=max(0, size - 1), count=1)
        return LogMark(size, rows[0].number if rows else -1)

    async def punches_after(self, mark: LogMark) -> list[Punch]:
        now = await self.log_mark()
        rows = [] if now == mark else await self._finder.all_from(max(0, now.records - SAMPLE // 10))
        self._new_rows = [row for row in rows if row.number > mark.newest and row.granted and row.user]
        return [Punch(self._screens_of(row), DIRECTIONS.get(row.state, "none")) for row in self._new_rows]

    def _screens_of(self, row: Row) -> tuple[Wall, ...]:
        """As UTC, and as the screen itself."""
        return *([self._zone.wall(Instant(row.time))] if self._zone else []), Wall(row.time)

    async def await_punch(self, mark: LogMark) -> list[Punch]:
        punches = await (self._await_on_stream(mark) if self.plan.streams else super().await_punch(mark))
        screen = (await self.read()).screen
        for punch in punches:
            fits = [abs(each - screen) <= _FRESH for each in punch.screens]
            if fits in ([True, False], [False, True]):
                self.findings.measure("epoch", "device_utc" if fits[0] else "wall_clock")
        return punches

    async def _await_on_stream(self, mark: LogMark) -> list[Punch]:
        """The log is not polled meanwhile, since a stream may block that."""
        clock = self.plan.clock
        async with self._session.stream(_STREAM) as stream:
            if stream is None:
                return await super().await_punch(mark)
            async with watching(stream, _FACE_EVENT, clock) as codes:
                self.plan.say("Punch now, by face, as a check-in if the terminal has such a key.")
                deadline = clock.monotonic() + self.plan.wait
                while not codes and clock.monotonic() < deadline:
                    await clock.sleep(1)
        await clock.sleep(1)
        punches = await self.punches_after(mark)
        if codes and [row.method for row in self._new_rows] == [METHODS["face"]]:
            self.findings.measure("face_event", codes[0][1].decode())
        return punches

    async def examine_log(self) -> None:
        findings = self.findings
        log = DahuaLog(findings, await self._finder.size(), self._finder)
        await log.examine()
        if not log.rows:
            return
        newest = log.rows[-1]
        findings.measure("real_utc", newest.real_utc is not None)
        if newest.real_utc is not None and self._zone and self._zone.offset_at(Instant(newest.real_utc)):
            findings.measure("epoch", "device_utc" if newest.real_utc == newest.time else "wall_clock")
        if any(row.state for row in log.rows):
            findings.measure("attendance_state", "as_pressed")
        elif self.guided:
            findings.measure("attendance_state", "unused")

    async def examine_the_rest(self) -> None:
        findings, session = self.findings, self._session
        findings.measure("unknown_action", (await self._ask("magicBox", "getNothing")).status)
        unknown_table = await session.ask("GET", cgi.encode_target("configManager", "getConfig", {"name": "Nothing"}))
        findings.measure("json_errors", unknown_table.body.lstrip().startswith(b"{"))
        findings.measure("encoded_brackets", (await session.ask("GET", f"{_TIME}&list%5B0%5D=1")).status == 200)
        await self._measure_access_user()
        if self.plan.streams:
            await self._measure_blocking()
        await findings.judge("nonce-renewed", session.wear_a_nonce(self._measure_nonce, 2))
        may_fail = await self._measure_lockout()
        if self.plan.allow_writes and not may_fail:
            findings.decide("wrong-password", None, "one failed login could lock the account")
        elif self.plan.allow_writes:
            target = f"{_TIME}&probe=%41"
            findings.measure(
                "digest_uri", "decoded" if await session.accepts_signature_of(unquote(target), target) else "exact"
            )
            await findings.judge("wrong-password", session.try_wrong_password(self._read_refusal))

    async def _measure_access_user(self) -> None:
        """The search matches nobody, and is closed again."""
        target = cgi.encode_target("AccessUser", "startFind", {"Condition.UserID": "punchbench"})
        answer = await self._session.ask("GET", target)
        self.findings.measure("access_user", answer.status == 200)
        with suppress(WireError):
            if type(token := load_json(answer.body).get("Token")) is int:
                await self._ask("AccessUser", "stopFind", Token=token)

    async def _measure_blocking(self) -> None:
        async with self._session.stream(_STREAM) as stream:
            if stream is None:
                return
            try:
                await self._session.ask("GET", _TIME)
            except (HttpFailure, TerminalError):
                self.findings.measure("stream_blocks", True)
            else:
                self.findings.measure("stream_blocks", False)
        await self.plan.clock.sleep(1)  # for the terminal to notice that the stream has gone

    async def _measure_lockout(self) -> bool:
        """Whether one failed login is known to be harmless."""
        try:
            settings = await self._settings("General")
            locks = zones.decode_flag(settings, "General.LockLoginEnable")
            self.findings.measure("lockout", locks)
            return not locks or cgi.number(settings, "General.LockLoginTimes") > 1
        except WireError:
            return False

    def _measure_nonce(self, uses: int | None) -> None:
        self.findings.measure("one_use_nonce", uses == 1)

    def _read_refusal(self, answer: Answer) -> bool:
        self.findings.measure("bad_password", answer.status)
        return not cgi.seconds_locked(answer.body)
