"""The only reasons for which a punch may be absent."""

from ...stage.history import Gone, History, Made
from ...timebase.moments import DAY, MINUTE, Instant
from .reach import Reach

COMMAND_DELAY = 5 * MINUTE  # commands travel with heartbeats

WILD_STAMP = "stamped more than 24 h from the truth"
UNASKED_HISTORY = "in history and never asked for"
GONE_TOO_SOON = "wiped or overwritten after being reachable for less than one poll"
BEFORE_FIRST_READ = "made before the first read, with a stamp that looks like history"


def stamp_error(history: History, punch: Made) -> float:
    """How far ahead of the truth a punch is stamped."""
    if punch.screen == history.zone.wall(punch.made):
        return 0
    return history.zone.instant(punch.screen) - punch.made


class Excuses:
    def __init__(self, history: History, reach: Reach) -> None:
        self._history = history
        self._reach = reach
        self._installed = history.zone.wall(history.start)
        self._first_reads = {name: reach.first_read(name) for name, facts in history.terminals.items() if facts.polled}

    def _had_a_chance(self, punch: Made, gone: Gone) -> bool:
        chance, terminal = self._reach.first_chance, punch.terminal
        since: Instant | None = punch.made
        if punch.ordered_at is not None:  # nobody can bring history before the command that asks for it has arrived
            since = chance(terminal, punch.ordered_at, gone.at, COMMAND_DELAY, with_platform=True)
        if since is None:
            return False
        unbroken = chance(terminal, since, gone.at, self._history.poll + gone.queue_time)
        return unbroken is not None or self._reach.was_polled(terminal, since, gone.at)

    def for_absence(self, punch: Made) -> str:
        """Empty if the punch must be delivered."""
        history, gone = self._history, punch.gone
        if punch.in_history and not punch.asked_for:
            return UNASKED_HISTORY
        if abs(stamp_error(history, punch)) > DAY:
            return WILD_STAMP
        if gone and gone.by != "connector" and not self._had_a_chance(punch, gone):
            return GONE_TOO_SOON
        first_read = self._first_reads.get(punch.terminal)
        if (
            not punch.in_history
            and first_read is not None
            and punch.made <= first_read
            and punch.screen < self._installed
        ):
            return BEFORE_FIRST_READ
        return ""
