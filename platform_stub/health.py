"""Why is someone's attendance missing? Each cause has a code of its own, and one cause never shows as another."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..runtime.database import Database
from ..timebase.clock import Clock
from ..timebase.durations import spell_duration
from ..timebase.moments import Instant
from ..wire.health import Problem
from .directory import Directory


class Finding(NamedTuple):
    code: Problem
    text: str
    terminal: str | None = None
    user: str | None = None


class TerminalHealth(NamedTuple):
    serial: str
    claimed: bool
    state: Literal["online", "offline", "unknown"]
    reason: str | None


class Health:
    def __init__(self, database: Database, clock: Clock, directory: Directory, patience: float) -> None:
        self._database = database
        self._clock = clock
        self._directory = directory
        self._patience = patience

    def _is_recent(self, moment: Instant | None) -> bool:
        return moment is not None and self._clock.now() - moment <= self._patience

    def connector_is_up(self) -> bool:
        """A pushed record is a sign of life too, since it came through the connector."""
        signs = "SELECT heartbeat FROM site UNION ALL SELECT max(heard) FROM terminals"
        return any(self._is_recent(moment) for (moment,) in self._database.query(signs))

    def terminals(self) -> Iterator[TerminalHealth]:
        """Nothing is known of any terminal while the connector is stopped."""
        is_up, created = self.connector_is_up(), self._database.value("SELECT created FROM site")
        for serial, claimed, is_polled, heard, error in self._database.query(
            "SELECT serial, claimed, added IS NOT NULL, heard, error FROM terminals ORDER BY serial"
        ):
            if is_up and (self._is_recent(heard) or (is_polled and not error)):
                yield TerminalHealth(serial, bool(claimed), "online", None)
            elif is_up and (error or not self._is_recent(created)):
                silence = spell_duration(self._clock.now() - (heard or created))
                yield TerminalHealth(serial, bool(claimed), "offline", error or f"nothing heard for {silence}")
            else:
                yield TerminalHealth(serial, bool(claimed), "unknown", None)

    def problems(self) -> Iterator[Finding]:
        if not self.connector_is_up():
            yield Finding("connector-stopped", f"the connector has not been heard in {spell_duration(self._patience)}")
        for terminal in self.terminals():
            if terminal.reason:
                yield Finding("terminal-offline", terminal.reason, terminal.serial)
            if not terminal.claimed:
                yield Finding("unclaimed-terminal", "its punches are parked until it is claimed", terminal.serial)
        yield from self._unmapped_users()
        for serial, count in self._database.query(
            "SELECT terminal, count(*) FROM records WHERE shelf = 'aside' GROUP BY terminal"
        ):
            yield Finding("records-aside", f"records that can never be valid: {count}", serial)

    def _unmapped_users(self) -> Iterator[Finding]:
        """Those with parked punches, and those who were enrolled and have yet to punch."""
        waiting: dict[tuple[str, str], int] = {}
        for terminal, user, action in self._database.query(
            "SELECT terminal, user, lower(action) FROM records WHERE shelf = 'audit' AND user != '' ORDER BY id"
        ):
            if action.startswith("enrol"):
                waiting[terminal, user] = 0
            elif action in ("delete", "deleteuser"):  # other deletions remove one finger, card or password
                waiting.pop((terminal, user), None)
        for terminal, user, count in self._database.query(
            "SELECT terminal, user, count(*) FROM punches WHERE employee IS NULL GROUP BY user, terminal"
        ):
            waiting[terminal, user] = count
        for (terminal, user), count in waiting.items():
            if self._directory.resolve(terminal, user) is None:
                cause = (
                    "several employee codes end" if self._directory.codes_ending_in(user) else "no employee code ends"
                )
                yield Finding("unmapped-user", f"{cause} in this id; parked punches: {count}", terminal, user)
