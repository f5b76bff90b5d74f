"""What has become of each punch so far, by the same ledger that judges a run."""

import time
from collections import Counter
from typing import Any

from ...conformance.ledger.fates import Account, Ledger, draw_up
from ...stage.stage import Stage
from ...timebase.moments import Instant, format_wall

_REST = 10  # times what drawing up took, so that watching a busy platform takes a small share of the process


def fate_so_far(account: Account) -> str:
    """Nothing is lost until a run ends."""
    return "waiting" if account.fate == "lost" else account.fate


class Fates:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._ledger: Ledger | None = None
        self._drawn_from: tuple[int, int, int] | None = None
        self._rests_until = 0.0
        self._latest_delivered: dict[str, Instant] = {}

    def hurry(self) -> None:
        """Someone has done something, and will look for its effect."""
        self._rests_until = 0

    async def _current_ledger(self) -> Ledger:
        stage = self._stage
        writes = stage.platform.desk.database.value("SELECT total_changes()")
        sources, started = (len(stage.history.punches), len(stage.history.events), writes), time.monotonic()
        if self._ledger is None or (sources != self._drawn_from and started >= self._rests_until):
            self._ledger = draw_up(await stage.write_up(), stage.script.scenario.demand)
            self._latest_delivered = {
                each.punch.terminal: each.punch.made for each in self._ledger.accounts if each.rows
            }
            self._drawn_from = sources
            self._rests_until = time.monotonic() + _REST * (time.monotonic() - started)
        return self._ledger

    def _note(self, account: Account) -> str:
        punch = account.punch
        if account.fate != "lost":
            return account.excuse if account.fate == "excused" else ""
        if account.rows:
            return "parked, though its user is mapped"
        if punch.gone:
            return "no longer on the terminal"
        is_overtaken = self._latest_delivered.get(punch.terminal, punch.made) > punch.made
        return "a later punch has already arrived" if is_overtaken else ""

    def _row(self, account: Account) -> dict[str, Any]:
        punch = account.punch
        return {
            "terminal": punch.terminal,
            "user": punch.user,
            "direction": punch.direction,
            "made": format_wall(account.true_time),
            "screen": format_wall(punch.screen),
            "stored": [format_wall(row.time) for row in account.rows],
            "fate": fate_so_far(account),
            "note": self._note(account),
        }

    async def page(self, terminal: str | None, fate: str | None, rows: slice) -> dict[str, Any]:
        """Newest first."""
        ledger = await self._current_ledger()
        accounts = [each for each in reversed(ledger.accounts) if terminal in (None, each.punch.terminal)]
        counts = Counter(map(fate_so_far, accounts))
        if fate:
            accounts = [each for each in accounts if fate_so_far(each) == fate]
        return {
            "total": len(accounts),
            "fates": counts,
            "phantoms": sum(terminal in (None, row.terminal) for row in ledger.phantoms),
            "platform_used": bool(ledger.history.rows) or self._stage.platform.service.traffic.total() > 0,
            "punches": list(map(self._row, accounts[rows])),
        }
