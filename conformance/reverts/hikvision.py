"""Reverts of the rules that the Hikvision reader keeps."""

from dataclasses import replace

from ...connector.clients.hikvision import PAGE_SIZE
from ...connector.readers.hikvision import HikvisionReader
from ...timebase.zones import RuleZone
from ...wire.hikvision.events import Event, Page
from . import reverts


def _mirrored(zone: RuleZone) -> RuleZone:
    return replace(zone, standard=-zone.standard)


@reverts("posix-sign")
class ReadsTheSignAsWritten(HikvisionReader):
    def zone_from(self, text: str) -> RuleZone:
        return _mirrored(super().zone_from(text))


@reverts("posix-sign")
class WritesTheSignOfTheOffset(HikvisionReader):
    def zone_text(self, zone: RuleZone) -> str:
        return super().zone_text(_mirrored(zone))


@reverts("page-to-the-end")
class StopsAtAShortPage(HikvisionReader):
    def has_more(self, page: Page) -> bool:
        return page.more and len(page.events) >= PAGE_SIZE


@reverts("punches-only")
class TakesWhoeverIsNamed(HikvisionReader):
    def is_punch(self, event: Event) -> bool:
        return bool(event.user)
