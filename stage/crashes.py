"""Kills a daemon at a storage call. Cancelling its tasks would not do: that runs their clean-up."""

import asyncio
import sqlite3
from collections.abc import Callable

from ..runtime.database import Database
from ..scenarios.faults import Crash


class MortalDatabase(Database):
    """One life of a daemon. Once it has died it commits nothing more, and whoever tries is stopped dead."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.is_dead = False
        self._crash: tuple[Crash, Callable[[], None]] | None = None
        self._commits = 0

    def arm(self, crash: Crash, died: Callable[[], None]) -> None:
        self._crash, self._commits = (crash, died), 0

    def disarm(self) -> None:
        self._crash = None

    def commit(self) -> None:
        self._commits += 1
        if self._crash and not self.is_dead and self._commits == self._crash[0].nth:
            crash, died = self._crash
            if crash.when == "after_commit":
                super().commit()
            self.is_dead = True
            died()
        if self.is_dead:
            raise asyncio.CancelledError
        super().commit()
