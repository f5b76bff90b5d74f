"""The hourly look for sites that seem well and are not."""

from ..runtime.database import Database
from ..timebase.moments import HOUR, MINUTE, Instant, date_of, format_wall, midnight
from ..timebase.zones import Zone
from .site import Site

SWEEP_EVERY = HOUR
UP_WITHIN = 15 * MINUTE
_WORK_STARTS, _SILENT_BY, _WORK_ENDS = 6 * HOUR, 12 * HOUR, 18 * HOUR
_WATERMARK_SLACK = HOUR + 5 * MINUTE  # the end of summer time leaves an honest watermark up to an hour ahead


class Sweep:
    def __init__(self, database: Database, site: Site, zone: Zone) -> None:
        self._database = database
        self._site = site
        self._zone = zone

    def run(self, now: Instant) -> None:
        self.flag_future_watermarks(now)
        self.flag_silence(now)

    def flag_future_watermarks(self, now: Instant) -> None:
        limit = self._zone.wall(now) + _WATERMARK_SLACK
        for serial, watermark in self._database.query(
            "SELECT serial, watermark FROM terminals WHERE watermark > ?", limit
        ):
            text = f"the watermark is at {format_wall(watermark)}, in the future, so new punches count as already read"
            self._site.alert("future-watermark", serial, text, once=str(watermark))

    def flag_silence(self, now: Instant) -> None:
        """On a weekday, a site that is up should have sent a punch by noon."""
        wall, heartbeat = self._zone.wall(now), self._site.last_heartbeat()
        today = midnight(wall)
        if date_of(wall).weekday() > 4 or not _SILENT_BY <= wall - today <= _WORK_ENDS:
            return
        if heartbeat is None or now - heartbeat > UP_WITHIN:
            return
        last = self._database.value("SELECT received FROM punches WHERE +terminal IS NOT NULL ORDER BY id DESC LIMIT 1")
        if last is None or last < self._zone.instant(today + _WORK_STARTS):
            text = f"the connector is up but has sent no punch in the working hours of {date_of(wall)}"
            self._site.alert("silent-site", None, text, once=str(today))
