"""What a terminal's times mean."""

from ..timebase.moments import DAY, Instant, Wall, instant_at, wall_at
from ..timebase.zones import Zone
from .position import Sighting
from .readers.reader import ClockReading, Entry

TOLERANCE = 30  # seconds that a clock may be off and still count as right
FUTURE_LIMIT = DAY
_OLDEST_BACKLOG = 366 * DAY  # an older stamp under NTP was made before a sync, by a clock that had been reset


def stated_instant(reading: ClockReading) -> Instant | None:
    return None if reading.offset is None else instant_at(reading.screen, reading.offset)


def synced_since(now: Instant, steady_since: Instant | None) -> Instant:
    """The earliest stamp that a clock which is in sync now can vouch for."""
    oldest = now - _OLDEST_BACKLOG
    return oldest if steady_since is None else max(oldest, steady_since)


class Interpreter:
    def __init__(self, zone: Zone) -> None:
        self.zone = zone

    def wall(self, screen: Wall, offset: int | None) -> Wall:
        """The office time that a terminal means. The offset beside it is often the factory's."""
        return screen

    def stated_offset(self, reading: ClockReading) -> int | None:
        return reading.offset

    def window_offset(self, reading: ClockReading, now: Instant) -> int | None:
        return self.stated_offset(reading)

    def set_offset(self, reading: ClockReading, now: Instant) -> int | None:
        return self.stated_offset(reading)

    def clock_error(self, reading: ClockReading, now: Instant) -> int:
        return self.wall(reading.screen, reading.offset) - self.zone.wall(now)

    def in_wrong_zone(self, reading: ClockReading, now: Instant) -> bool:
        """NTP keeps the instant right, so a wrong screen can only come from the zone."""
        stated = stated_instant(reading)
        if not reading.ntp or stated is None or abs(stated - now) > TOLERANCE:
            return False
        return abs(reading.screen - self.zone.wall(now)) > TOLERANCE

    def is_future(self, time: Wall, now: Instant) -> bool:
        # Platform time is known only to the second, and a punch on the limit must not be kept aside for that.
        return self.zone.instant(time) - now > FUTURE_LIMIT + 2

    def is_steady(self, before: ClockReading, reading: ClockReading, elapsed: float | None) -> bool:
        """Whether the zone and the time source are as they were at the last sighting."""
        then, now = stated_instant(before), stated_instant(reading)
        if not before.has_settings_of(reading):
            return False
        return then is None or now is None or elapsed is None or abs(now - then - elapsed) <= TOLERANCE

    def under_old_zone(self, entry: Entry, before: Sighting, reading: ClockReading, elapsed: float) -> Entry:
        """For a log of instants: a record that continues the old timeline was shown in the zone of that time."""
        then = stated_instant(before.reading)
        if before.reading.zone == reading.zone or entry.screen is None or entry.offset is None or then is None:
            return entry
        made = instant_at(entry.screen, entry.offset)
        if before.reading.offset is None or not -TOLERANCE <= made - then <= elapsed + TOLERANCE:
            return entry
        if before.reading.ntp and before.at is not None and abs(then - before.at) <= TOLERANCE:
            return entry._replace(screen=self.zone.wall(made), offset=self.zone.offset_at(made))  # the instant is true
        return entry._replace(screen=wall_at(made, before.reading.offset), offset=before.reading.offset)

    def instant_if_synced(self, entry: Entry, reading: ClockReading, steady_since: Instant | None) -> Instant | None:
        """The instant that a punch states, if NTP vouched for the clock when it was made."""
        now = stated_instant(reading)
        if not reading.ntp or now is None or entry.screen is None or entry.offset is None:
            return None
        made = instant_at(entry.screen, entry.offset)
        return made if synced_since(now, steady_since) <= made <= now + TOLERANCE else None
