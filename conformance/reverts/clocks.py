"""Reverts of the rules about terminals' zones, and about setting their clocks."""

from ...connector.clients.zkteco import ZktecoClient
from ...connector.clock_keeper import ClockKeeper
from ...connector.config import ConnectorConfig
from ...connector.daemon import Connector
from ...connector.interpreter import Interpreter
from ...connector.position import Position, Tracker
from ...connector.readers.reader import ClockReading
from ...connector.readers.zkteco import ZktecoReader
from ...timebase.moments import HOUR, MINUTE, Instant, Wall, instant_at
from ...timebase.zones import RuleZone, Zone
from ...wire.zkteco.packets import Code
from ...wire.zkteco.times import encode_time
from . import reverts


@reverts("screen-is-truth")
class AppliesTheOffset(Interpreter):
    def wall(self, screen: Wall, offset: int | None) -> Wall:
        return screen if offset is None else self.zone.wall(instant_at(screen, offset))


@reverts("window-in-own-offset")
class SearchesInTheOfficeOffset(Interpreter):
    def window_offset(self, reading: ClockReading, now: Instant) -> int | None:
        return self.zone.offset_at(now)


@reverts("set-in-own-offset")
class SetsInTheOfficeOffset(Interpreter):
    def set_offset(self, reading: ClockReading, now: Instant) -> int | None:
        return self.zone.offset_at(now)


@reverts("offset-minutes")
class KeepsWholeHours(Interpreter):
    def stated_offset(self, reading: ClockReading) -> int | None:
        return None if reading.offset is None else int(reading.offset / HOUR) * HOUR


@reverts("screen-or-instant")
class AlwaysGoesByTheScreen(Interpreter):
    def in_wrong_zone(self, reading: ClockReading, now: Instant) -> bool:
        return False


@reverts("zone-database")
class FallsBackOnOneOffset(Connector):
    def office_zone(self, config: ConnectorConfig) -> Zone:
        return RuleZone(5 * HOUR + 45 * MINUTE)


@reverts("keep-time-mode")
class AlwaysSendsManual(ClockKeeper):
    def time_mode(self, reading: ClockReading) -> bool:
        return False


@reverts("set-past-30s")
class ToleratesTwoMinutes(ClockKeeper):
    def tolerance(self) -> int:
        return 2 * MINUTE


@reverts("set-every-6h")
class SetsOnEveryPoll(ClockKeeper):
    def pause_between_sets(self) -> float:
        return 0


@reverts("refresh-before-set")
class SetsWithoutAsking(ClockKeeper):
    async def refresh_time(self) -> bool:
        return True


@reverts("set-now")
class TreatsTheButtonAsAPoll(ClockKeeper):
    def is_forced(self) -> bool:
        return False


@reverts("never-rewrite")
class CorrectsOldPunches(ClockKeeper):
    def record_correction(self, error: int, since: Wall, until: Wall) -> None:
        self.context.spool.database.write(
            "UPDATE punches SET time = time - ?, state = 'waiting' WHERE terminal = ? AND state IN ('sent', 'waiting')",
            *(error, self.reader.terminal.serial),
        )


@reverts("set-back-pulls-watermark")
class LeavesTheWatermark(Tracker):
    def after_clock_set(self, position: Position, screen: Wall) -> Position:
        return position


@reverts("zkteco-read-only")
class ClientThatWrites(ZktecoClient):
    allowed = ZktecoClient.allowed | {Code.SET_TIME}


@reverts("zkteco-read-only")
class ReaderThatWrites(ZktecoReader):
    sets_clock = True

    async def set_clock(self, wall: Wall, offset: int | None, ntp: bool) -> None:
        await self.client.get(Code.SET_TIME, encode_time(wall).to_bytes(4, "little"))
