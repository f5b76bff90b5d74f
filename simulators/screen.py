"""A terminal's clock."""

from ..timebase.clock import Clock
from ..timebase.moments import DAY, Instant, Wall, wall_of
from ..timebase.zones import RuleZone

FACTORY_TIME = wall_of(2000, 1, 1)


class TerminalClock:
    """The instant that the terminal believes in, and the zone that turns it into the digits on its screen.

    It is worked out on demand and holds no timer, so an idle terminal costs nothing.
    """

    __slots__ = ("_error", "_since", "_sync_due", "_true", "drift", "ntp", "ntp_reachable", "sync_interval", "zone")

    def __init__(self, true: Clock, zone: RuleZone, *, ntp: bool = False, drift: float = 0) -> None:
        self._true = true
        self.zone = zone
        self.ntp = ntp
        self.ntp_reachable = True
        self.sync_interval = 600.0
        self.drift = drift  # seconds gained in a day
        self._error = 0.0
        self._since = self._sync_due = true.now()

    def instant(self) -> Instant:
        now = self._true.now()
        if self.ntp and self.ntp_reachable and now >= self._sync_due:
            return now
        return now + (self._error + (now - self._since) * self.drift / DAY)

    def screen(self) -> Wall:
        return self.zone.wall(self.instant())

    def offset(self) -> int:
        return self.zone.offset_at(self.instant())

    def set_instant(self, instant: Instant) -> None:
        """Under NTP this lasts until the next sync."""
        self._since = self._true.now()
        self._error = instant - self._since
        self._sync_due = self._since + self.sync_interval

    def set_screen(self, wall: Wall) -> None:
        # In the repeated hour of autumn, a small correction must not move the clock to the other occurrence.
        nearby = Instant(float(self.instant()) // 1) + (wall - self.screen())
        self.set_instant(nearby if self.zone.wall(nearby) == wall else self.zone.instant(wall))

    def set_ntp(self, on: bool) -> None:
        if on != self.ntp:
            self.set_instant(self.instant())
            self.ntp = on
            self._sync_due = self._since
