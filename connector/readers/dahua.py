"""Reads a Dahua, whose log holds epoch seconds that only its own zone turns back into what the screen showed."""

from collections.abc import Iterable

from ...network.interface import Network
from ...runtime.parts import Parts
from ...timebase.moments import HOUR, MINUTE, Instant, Wall, instant_at
from ...timebase.zones import RuleZone
from ...wire.dahua.records import DIRECTIONS, EXIT_BUTTON, REMOTE, Row
from ..clients.dahua import DahuaClient, TimeSettings
from ..config import TerminalConfig
from ..position import CLOCK_SLACK
from .dahua_log import Anchor, DahuaLog
from .dahua_mark import Mark
from .reader import START_OF_LOG, ClockReading, Entry, Reader, TerminalError

_LAST_EPOCH = 2**32
_POLL_LENGTH = 30  # seconds that may lie between reading the clock and reading the log
_SETTINGS_LAST = 10 * MINUTE
_LONGEST_WATCH = 15 * MINUTE


class DahuaReader(Reader):
    """A quiet poll takes two requests. The zone takes two more, so it is read only when it can matter: when the
    log has moved, when the screen has jumped, after a poll that did not finish, and now and then.
    """

    sets_clock = True
    stamps_instants = True

    _settings: TimeSettings
    _settings_read: Wall

    def __init__(self, terminal: TerminalConfig, network: Network, timeout: float, parts: Parts) -> None:
        super().__init__(terminal, network, timeout, parts)
        self.client = DahuaClient(terminal, network, timeout)
        self.log = parts(DahuaLog)(self.client)
        self._reading: ClockReading | None = None
        self._step = 0  # how far the screen moved between the last two readings
        self._mark, self._mark_text = Mark(), START_OF_LOG
        self._caught_up: ClockReading | None = None  # the reading under which the mark was made
        self._is_idle = False  # the log still ended at the mark just before the last reading
        self._wall_epochs = False

    async def shut_down(self) -> None:
        await self.client.close()

    async def read_clock(self) -> ClockReading:
        before, screen = self._reading, None
        self._is_idle = before is not None and before is self._caught_up and await self.log.ends_with(self._mark.newest)
        if before and self._is_idle:
            screen = await self.client.screen()
            has_jumped = abs(screen - before.screen - self._step) > CLOCK_SLACK
            if has_jumped or not 0 <= screen - self._settings_read < _SETTINGS_LAST:
                screen = None
        if screen is None:
            self._settings = await self.client.time_settings()
            screen = self._settings_read = await self.client.screen()  # last, so that it is fresh when it is judged
        self._step = screen - before.screen if before else 0
        self._reading = ClockReading(screen, self._offset_now(screen), self._settings.ntp, self._settings.label)
        return self._reading

    def _offset_now(self, screen: Wall) -> int:
        """The terminal does not say which pass of autumn's repeated hour it is in, but the last reading does."""
        zone, before = self._settings.zone, self._reading
        if zone.summer is None:
            return zone.standard
        first = zone.instant(screen)
        is_past = before is not None and instant_at(before.screen, before.offset or 0) > first + CLOCK_SLACK
        return zone.offset_at(first + HOUR if is_past and zone.wall(first + HOUR) == screen else first)

    async def set_clock(self, wall: Wall, offset: int | None, ntp: bool) -> None:
        await self.client.set_screen(wall)

    async def set_zone(self, zone: RuleZone) -> None:
        self._caught_up = None
        await self.client.set_zone(zone)

    def _learn_scale(self, new: list[Row]) -> None:
        """Some firmware stamps the screen itself. A second time field shows that, and so does a fresh record."""
        sample, before, now = self.log.sample, self._caught_up, self._reading
        if sample and sample.real_utc is not None:
            self._wall_epochs = sample.real_utc != sample.time
        elif new and before and now and before.zone == now.zone and 0 <= now.screen - before.screen <= _LONGEST_WATCH:
            watched = range(int(before.screen) - _POLL_LENGTH, int(now.screen) + _POLL_LENGTH)
            as_screen, as_utc = (new[-1].time + shift in watched for shift in (0, now.offset or 0))
            if as_screen != as_utc:
                self._wall_epochs = as_screen
        self.stamps_instants = not self._wall_epochs

    def is_punch(self, row: Row) -> bool:
        return row.granted and bool(row.user) and row.method not in (REMOTE, EXIT_BUTTON)

    def _entry(self, row: Row) -> Entry:
        key, zone = f"{row.number} {row.time}", self._mark.zone_of(row.number) or self._settings.zone
        if not 0 <= row.time < _LAST_EPOCH:
            return Entry(key, row.user, None)
        if row.real_utc is not None and row.real_utc != row.time:
            screen, offset = Wall(row.time), row.time - row.real_utc
        elif self._wall_epochs:
            screen, offset = Wall(row.time), zone.offset_for(Wall(row.time))
        else:
            screen, offset = zone.wall(Instant(row.time)), zone.offset_at(Instant(row.time))
        return Entry(key, row.user, screen, DIRECTIONS.get(row.state, "none"), offset)

    async def _entries(self, rows: Iterable[Row]) -> list[Entry]:
        entries = [self._entry(row) for row in dict.fromkeys(rows) if self.is_punch(row)]
        if entries and await self.client.time_settings() != self._settings:
            self._caught_up = None
            raise TerminalError("the zone or the time mode changed while the log was read")
        return entries

    def _advance(self, newest: Anchor | None) -> str:
        eras = self._mark.extended(newest, None if self._settings.ntp else self._settings.zone) if newest else ()
        self._mark = Mark(newest, self._wall_epochs, eras)
        self._mark_text, self._caught_up = self._mark.encode(), self._reading
        return self._mark_text

    def _resume(self, mark: str) -> None:
        self._mark, self._mark_text, self._is_idle = Mark.decode(mark), mark, False
        self._wall_epochs |= self._mark.wall_epochs

    async def end_mark(self) -> str:
        self._resume(START_OF_LOG)
        newest = await self.log.newest()
        self._learn_scale([])
        return self._advance(Anchor.of(newest) if newest else None)

    async def after(self, mark: str) -> tuple[list[Entry], str]:
        if mark != self._mark_text:
            self._resume(mark)
        if self._is_idle:
            self._caught_up = self._reading
            return [], mark
        known = self._mark.newest
        rows, newest = await self.log.after(known)
        if known and any(row.number <= known.number for row in rows):  # numbers have started again
            self._resume(START_OF_LOG)
        self._learn_scale(rows)
        return await self._entries(rows), self._advance(newest)

    async def between(self, start: Wall, end: Wall | None, offset: int | None) -> list[Entry]:
        """Old records may be stamped with the other season's offset, or with that of an earlier zone."""
        present = self._settings.zone
        earlier = {era.zone for era in self._mark.eras if era.zone and era.zone != present}
        offsets = [0] if self._wall_epochs else [offset or 0, *(zone.standard for zone in earlier)]
        margin = HOUR * any(zone.summer for zone in (present, *earlier))
        last = None if end is None else int(end) - min(offsets) + margin
        return [
            entry
            for entry in await self._entries(await self.log.between(int(start) - max(offsets) - margin, last))
            if entry.screen is not None and start <= entry.screen and (end is None or entry.screen <= end)
        ]
