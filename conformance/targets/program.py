"""What running an outside program involves, in every mode."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta, timezone
from typing import Any

from ...connector.config import PushKind
from ...network.interface import Address
from ...stage.daemons import ConnectorUnderTest
from ...stage.history import Row
from ...stage.stage import Stage
from ...timebase.durations import format_duration
from ...timebase.moments import format_wall
from .catch_all import CatchAll
from .deliveries import Deliveries, Unreadable
from .faketime import ClockEscaped, Faketime
from .places import vacant
from .process import Process, Stream, Tail
from .target_file import TargetFile
from .workplace import Workplace

_CALLS_INSPECTED = 10  # a wrapper may run one program to check a port, and another to do the work
GRACE = 2  # real seconds between asking a program to stop and killing it


class GaveUp(Exception):
    """No verdict can be given. The text says why."""


class Program(ConnectorUnderTest):
    def __init__(self, stage: Stage, file: TargetFile, workplace: Workplace, faketime: Faketime | None) -> None:
        self.stage = stage
        self.file = file
        self.workplace = workplace
        self.faketime = faketime
        self.listen: dict[PushKind, Address] = {}
        self.process: Process | None = None
        self.calls = 0  # connections and datagrams from it
        self.stopped_by: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.stdout, self.stderr = Tail(), Tail()
        self._pc_zone = stage.script.scenario.pc.zone or stage.script.scenario.zone
        self._clock_is_unproven = faketime is not None and file.mode != "stepped"
        self._deliveries = Deliveries(stage, file.punch, merges=True)
        self._catch_all = CatchAll(stage, file.http, self._deliveries, self.give_up) if file.http else None
        self._mishaps: dict[str, tuple[int, str]] = {}  # how often, and the first

    async def prepare(self) -> None:
        """Everything that comes before the scenario's time starts."""
        stage, site = self.stage, self.stage.site()
        self._place_listeners(site)
        more: dict[str, Any] = {"poll": round(stage.history.poll)}
        more["listen"] = {kind: address._asdict() for kind, address in self.listen.items()}
        if self.listen:
            pushers = [unit.kind for unit in stage.script.units.values() if unit.pushes]
            more["port"] = next(each.port for kind, each in self.listen.items() if kind in pushers or not pushers)
        if self._catch_all:
            more["endpoint"] = await self._catch_all.listen()
        try:
            self.workplace.furnish(site, self._pc_zone, more)
        except ValueError as error:
            raise GaveUp(f"the target would not start: {error}") from None
        if self._catch_all:
            self._catch_all.values = self.workplace.values
        for command in self.file.setup:
            await self._run_to_end("setup", command, Stream(self.stderr))

    def _place_listeners(self, site: dict[str, Any]) -> None:
        for kind, port in self.file.listens.items():
            try:
                self.listen[kind] = vacant(port)
            except OSError as error:
                raise GaveUp(f"the target cannot listen on port {port}: {error.strerror}") from None
        for entry, unit in zip(site["terminals"], self.stage.script.units.values(), strict=True):
            if unit.pushes:
                entry["push_to"] = str(self.listen[entry["kind"]])

    def pc_time(self) -> str:
        now = self.stage.pc.now()
        zone = timezone(timedelta(seconds=self._pc_zone.offset_at(now)))
        return datetime.fromtimestamp(float(now), zone).isoformat(timespec="seconds")

    def clock_variables(self) -> dict[str, str]:
        return self.faketime.variables(self.stage.pc.now()) if self.faketime else {}

    async def launch(self, variables: Mapping[str, str], *, stdin: bool = False) -> Process:
        self.process = process = Process(Stream(self.stdout, self.read_line), Stream(self.stderr, self.read_stderr))
        await self._start(process, self.file.command, variables, stdin)
        return process

    async def _start(self, process: Process, words: Sequence[str], variables: Mapping[str, str], stdin: bool) -> None:
        place = self.workplace
        try:
            await process.start(place.command(words), place.folder, {**place.env, **variables}, stdin=stdin)
        except (OSError, ValueError) as error:
            raise GaveUp(f"the target would not start: {error}") from None

    async def _run_to_end(self, key: str, command: Sequence[str], stdout: Stream) -> None:
        process = Process(stdout, Stream(self.stderr))
        try:
            await self._start(process, command, {}, stdin=False)
            if not await process.ends_within(self.file.timeout):
                raise GaveUp(f"the target's `{key}` command did not end {self.in_time}")
        finally:
            await process.end()
        if process.ended.result():
            raise GaveUp(f"the target's `{key}` command {process.how_it_ended}")

    async def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            await process.end(0 if self.stopped_by.done() else GRACE)

    def read_line(self, line: bytes) -> None:
        if self.file.delivers == "stdout":
            self._deliver(self._deliveries, line)

    def read_stderr(self, line: bytes) -> None:
        pass

    def _deliver(self, deliveries: Deliveries, line: bytes) -> None:
        try:
            deliveries.add_line(line)
        except Unreadable as error:
            self.give_up(f"the target printed a punch that cannot be read: {error}")

    async def rows(self) -> list[Row]:
        if self.file.delivers == "platform":
            return self.stage.platform.rows()
        if self.file.stored:
            deliveries = self._deliveries = Deliveries(self.stage, self.file.punch, merges=False)
            printed = Stream(Tail(), lambda line: self._deliver(deliveries, line))
            await self._run_to_end("stored", self.file.stored, printed)
        return self._deliveries.rows

    def called(self) -> None:
        """The program is on the network, so it is alive and can be looked at."""
        self.calls += 1
        is_due = self._clock_is_unproven or self.calls <= _CALLS_INSPECTED
        if is_due and self.faketime and self.process and self.file.mode != "stepped":
            try:
                self._clock_is_unproven &= not self.faketime.governs(self.process.family)
            except ClockEscaped as escape:
                self.abort(escape)

    def give_up(self, reason: str) -> None:
        self.abort(GaveUp(reason))

    def abort(self, error: Exception) -> None:
        if not self.stopped_by.done():
            self.stopped_by.set_result(error)

    @property
    def in_time(self) -> str:
        return f"within its `timeout` of {format_duration(self.file.timeout)}"

    @property
    def moment(self) -> str:
        return format_wall(self.stage.history.zone.wall(self.stage.world.now()))

    def note_mishap(self, what: str, detail: str) -> int:
        """Returns how often that has happened."""
        count, first = self._mishaps.get(what, (0, f"at {self.moment} {detail}"))
        self._mishaps[what] = count + 1, first
        return count + 1

    def ended_by_itself(self, process: Process) -> None:
        if not self.file.restart:
            raise GaveUp(
                f"at {self.moment} the target {process.how_it_ended}; with `restart: true` it is started again"
            )
        self.note_mishap("Times that the target ended and was started again", f"it {process.how_it_ended}")

    async def close(self) -> None:
        if self._catch_all:
            await self._catch_all.close()

    def write_up(self) -> None:
        history = self.stage.history
        history.notes += [f"{what}: {count:,}. The first: {first}" for what, (count, first) in self._mishaps.items()]
        outputs = {"stdout": str(self.stdout), "stderr": str(self.stderr)} | self.workplace.logs()
        history.logs |= {name: text for name, text in outputs.items() if text}
        if history.troubles or not any(facts.contacts for facts in history.terminals.values()):
            return
        if self._clock_is_unproven:
            history.troubles.append("it could not be confirmed that the target had the scenario's clock")
        if instead := self._sent_instead():
            is_owed = any(punch.asked_for or not punch.in_history for punch in history.punches)
            if is_owed and not history.rows and (self._catch_all or self._deliveries.may_hide_punches):
                history.troubles.append(f"nothing that the target sent is a punch. {instead}")
            else:
                history.notes.append(instead)

    def _sent_instead(self) -> str:
        if self._catch_all and self._catch_all.others:
            return f"Requests that `http` does not name: {', '.join(self._catch_all.others)}"
        if count := self._deliveries.other_lines:
            return (
                f"Lines of output that are not JSON with the field {self.file.punch.user!r}: {count:,}."
                f" The first: {self._deliveries.first_other!r}. Logging belongs on stderr."
            )
        return ""
