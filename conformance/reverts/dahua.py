"""Reverts of the rules that the Dahua reader keeps."""

from ...connector.readers.dahua import DahuaReader
from ...connector.readers.dahua_log import DahuaLog
from ...wire.dahua.records import Row
from . import reverts


@reverts("page-to-the-end")
class TakesOnePageForAll(DahuaLog):
    def is_last_page(self, page: list[Row]) -> bool:
        return True


@reverts("punches-only")
class IgnoresTheVerdict(DahuaReader):
    def is_punch(self, row: Row) -> bool:
        return bool(row.user)
