"""Kills a daemon at a storage call or on the wire. Cancelling its tasks would not do: that runs their clean-up."""

import asyncio
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from ..runtime.database import Database
from ..scenarios.faults import Crash
from .link import Link


@dataclass(eq=False)
class _Armed:
    crash: Crash
    died: Callable[[], None]
    player: object  # the task that plays the steps: what it commits is the scenario's doing, not the daemon's
    commits: int = 0


class MortalDatabase(Database):
    """One life of a daemon. Once it has died its link is cut, and whoever tries to commit is stopped dead."""

    def __init__(self, connection: sqlite3.Connection, link: Link | None = None) -> None:
        super().__init__(connection)
        self.is_dead = False
        self._link = link
        self._armed: list[_Armed] = []

    def arm(self, crash: Crash, died: Callable[[], None]) -> None:
        self._armed.append(_Armed(crash, died, asyncio.current_task()))

    def disarm(self) -> None:
        self._armed.clear()

    def kill(self) -> bool:
        """False if it was dead already."""
        if self.is_dead:
            return False
        self.is_dead = True
        if self._link:
            self._link.cut()
        return True

    def next_life(self) -> "MortalDatabase":
        """For a daemon that has been stopped. Crashes that have not happened yet stay armed."""
        if not self.is_dead:
            return self
        if self._link:
            self._link.mend()
        successor = MortalDatabase(self._connection, self._link)
        successor._armed = self._armed
        return successor

    def _crash_due(self) -> _Armed | None:
        """Of two that are due together, the second waits for the next life's first commit."""
        counting = [armed for armed in self._armed if armed.player is not asyncio.current_task()]
        for armed in counting:
            armed.commits += 1
        return next((armed for armed in counting if armed.commits >= armed.crash.nth), None)

    def commit(self) -> None:
        if self._armed and not self.is_dead and (due := self._crash_due()):
            self._armed.remove(due)
            if due.crash.when == "after_commit":
                super().commit()
            self.kill()
            due.died()
        if self.is_dead:
            raise asyncio.CancelledError
        super().commit()
