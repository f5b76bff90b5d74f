"""Decides, once and for all, the time of each punch that was read and whether it is attendance."""

from ..timebase.moments import EARLIEST, Instant, Wall, format_wall
from .config import TerminalConfig
from .context import Context
from .interpreter import TOLERANCE


def judge(context: Context, terminal: TerminalConfig, now: Instant, convert_from: Instant | None) -> None:
    """With `convert_from`, the terminal has been on NTP in a wrong zone since then, and goes by its instants."""
    spool, zone = context.spool, context.zone
    installed = zone.wall(context.added[terminal.serial])
    queued: list[tuple[Wall, int]] = []
    history, garbled = [], []
    future: dict[int, Wall] = {}
    for row, punch in spool.unjudged(terminal.serial):
        time = punch.time
        if convert_from is not None and punch.synced is not None and convert_from <= punch.synced <= now + TOLERANCE:
            time = zone.wall(punch.synced)
        if time is None or punch.time is None or time < EARLIEST:  # the platform would refuse its whole batch
            garbled.append(row)
        elif context.interpreter.is_future(time, now):
            future[row] = time
        elif punch.maybe_history and max(time, punch.time) < installed:
            history.append(row)
        else:
            queued.append((time, row))
    if not (queued or history or garbled or future):
        return
    with spool.database.transaction():
        spool.queue(queued)
        spool.forget(history)
        spool.keep_aside([*garbled, *future])
        if future:
            first = format_wall(min(future.values()))
            context.report("future-punch", terminal, f"kept aside {len(future)} punches dated {first} or later")
        if garbled:
            context.report("garbled-record", terminal, f"kept aside {len(garbled)} records with no real date or user")
    if queued:
        context.uplink_alarm.ring()
