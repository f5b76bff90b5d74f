"""A replay has another connector, so what this one did to a clock is kept as steps, as if a person had done it."""

from collections.abc import Iterator

from ...scenarios.script import Cue
from ...scenarios.steps import SetClock, SetZone
from ...simulators.screen import TerminalClock
from ...stage.stage import Stage
from ...timebase.zones import RuleZone


def _stated_zone(clock: TerminalClock) -> RuleZone:
    """A file cannot state summer time by day of the month, so such a zone is stated one offset at a time."""
    summer = clock.zone.summer
    return RuleZone(clock.offset()) if summer and not (summer.start.week and summer.end.week) else clock.zone


class ClockNotes:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._events_seen = 0
        self._disturbed: set[str] = set()  # terminals whose clock a replay would not yet have
        self._zones: dict[str, RuleZone] = {}  # in a replay, where that is not the one at the start

    def after(self, cue: Cue) -> None:
        if cue.action == "set_zone" and cue.value.zone:
            self._zones[cue.value.terminal] = self._stage.stations[cue.value.terminal].terminal.clock.zone

    def before(self, cue: Cue) -> Iterator[Cue]:
        """The steps that bring a replay's clock to where the clock of the cue's terminal is now."""
        events, name = self._stage.history.events, getattr(cue.value, "terminal", "")
        unseen, self._events_seen = events[self._events_seen :], len(events)
        self._disturbed.update(
            e.terminal for e in unseen if e.by == "connector" and e.what in ("clock", "zone", "mode")
        )
        if (station := self._stage.stations.get(name)) is None:
            return
        clock = station.terminal.clock
        zone = _stated_zone(clock)
        is_new_zone = zone != self._zones.get(name, station.unit.zone)
        if not is_new_zone and name not in self._disturbed:
            return
        self._zones[name] = zone
        self._disturbed.discard(name)
        if clock.ntp and clock.instant() == self._stage.world.now():
            yield Cue(cue.at, "set_zone", SetZone(terminal=name, zone=zone, mode="ntp"))
            return
        if is_new_zone:
            yield Cue(cue.at, "set_zone", SetZone(terminal=name, zone=zone))
        yield Cue(cue.at, "set_clock", SetClock(terminal=name, to=clock.screen()))
        if clock.ntp:
            self._disturbed.add(name)  # it will jump at its next sync
        else:
            clock.set_screen(clock.screen())  # drops the part of a second that a step cannot state
