"""Takes the measures that a scenario's expectations name."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..scenarios.expectations import Expect
from ..scenarios.fields import Ability, Bounds
from ..timebase.durations import format_duration
from ..timebase.moments import date_of, format_wall
from .history import Day, Observation
from .stage import Stage
from .station import Station

Value = float | str | set[str] | None


class Measure(NamedTuple):
    take: Callable[[Stage, Expect], Value]
    needs: Ability | None = None
    is_duration: bool = False
    as_taken: Callable[[Any], object] = lambda wanted: wanted  # puts what is expected in the form that `take` returns


def _stations(stage: Stage, expect: Expect) -> list[Station]:
    return [stage.stations[expect.terminal]] if expect.terminal else list(stage.stations.values())


def _total(count: Callable[[Station], int]) -> Callable[[Stage, Expect], int]:
    return lambda stage, expect: sum(map(count, _stations(stage, expect)))


def _writes(stage: Stage, expect: Expect, what: str | None = None) -> int:
    events = (event for event in stage.history.events if event.by == "connector" and what in (None, event.what))
    return sum(expect.terminal in (None, event.terminal) for event in events)


def _stored(stage: Stage, expect: Expect) -> int:
    rows = (row for row in stage.history.rows if expect.terminal in (None, row.terminal) and not row.parked)
    users = stage.script.wire_ids(expect.user) if expect.user else None
    return sum(users is None or row.user in users for row in rows)


def _traffic(counter: str) -> Callable[[Stage, Expect], int]:
    return lambda stage, expect: stage.platform.service.traffic[counter]


def _alerts(stage: Stage, expect: Expect) -> set[str]:
    serials = {None, *(station.unit.serial for station in _stations(stage, expect))}
    return {alert.code for alert in stage.platform.service.site.alerts() if alert.terminal in serials}


def _held(rows: str) -> Measure:
    """Counts rows of the platform's database, which have a `terminal` and a `user`."""

    def take(stage: Stage, expect: Expect) -> int:
        serials = {station.unit.serial for station in _stations(stage, expect)}
        users = stage.script.wire_ids(expect.user) if expect.user else None
        held = stage.platform.desk.database.query(f"SELECT terminal, user FROM {rows}")
        return sum(terminal in serials and (users is None or user in users) for terminal, user in held)

    return Measure(take, "platform-api")


def _problems(codes: Iterable[str]) -> str:
    return ", ".join(sorted(set(codes))) or "no problem"


def _health(stage: Stage, expect: Expect) -> str:
    serials = {None, *(station.unit.serial for station in _stations(stage, expect))}
    return _problems(each.code for each in stage.platform.desk.health.problems() if each.terminal in serials)


def _spell_days(days: Iterable[Day]) -> str:
    spelt = (f"{user} on {date} from {format_wall(first)} to {format_wall(last)}" for user, date, first, last in days)
    return "; ".join(sorted(spelt)) or "none"


def _inside(name: str, *, is_duration: bool = True) -> Measure:
    def take(stage: Stage, expect: Expect) -> float | None:
        values = [
            stage.connector.inside(name, each.unit.serial) for each in _stations(stage, expect) if stage.connector
        ]
        known = [value for value in values if value is not None]
        return (max(known) if is_duration else sum(known)) if known else None

    return Measure(take, "reference", is_duration)


MEASURES: dict[str, Measure] = {
    "stored": Measure(_stored),
    "transfers": Measure(_total(lambda station: station.facts.transfers)),
    "records_sent": Measure(_total(lambda station: station.facts.records_sent)),
    "queued": Measure(_total(lambda station: station.simulator.queued())),
    "missed_keepalives": Measure(_total(lambda station: station.simulator.missed_keepalives())),
    "writes": Measure(_writes),
    "clock_sets": Measure(lambda stage, expect: _writes(stage, expect, "clock")),
    "screen_error": Measure(
        lambda stage, expect: max((each.screen_error() for each in _stations(stage, expect)), key=abs), is_duration=True
    ),
    "time_mode": Measure(
        lambda stage, expect: "ntp" if all(each.terminal.clock.ntp for each in _stations(stage, expect)) else "manual"
    ),
    "failed_logins": Measure(_total(lambda station: station.facts.failed_logins)),
    "heartbeats": Measure(_traffic("heartbeats"), "heartbeat"),
    "refused_keys": Measure(_traffic("refused-key"), "platform-api"),
    "refused_times": Measure(_traffic("refused-timestamp"), "platform-api"),
    "future_sent": Measure(_traffic("punch-future"), "platform-api"),
    "import_days": Measure(_traffic("import-days"), "platform-api"),
    "parked": _held("punches WHERE employee IS NULL"),
    "set_aside": _held("records WHERE shelf = 'aside'"),
    "photos": _held("punches JOIN photos ON punch = id WHERE picture IS NOT NULL"),
    "audited": _held("records WHERE shelf = 'audit' AND (action LIKE 'enrol%' OR action LIKE 'delete%')"),
    "health": Measure(_health, "platform-api", as_taken=_problems),
    "days": Measure(
        lambda stage, expect: _spell_days(stage.platform.days(expect.user)),
        "platform-api",
        as_taken=lambda days: _spell_days(Day(day.user, str(date_of(day.date)), day.first, day.last) for day in days),
    ),
    "reported": Measure(_alerts, "reference"),
    "not_reported": Measure(_alerts, "reference"),
    "watermark_lead": _inside("watermark_lead"),
    "time_error": _inside("time_error"),
    "kept_aside": _inside("kept_aside", is_duration=False),
}


def _holds(name: str, wanted: object, seen: Value) -> bool:
    if isinstance(seen, set):
        return (wanted in seen) != name.startswith("not_")
    if isinstance(wanted, Bounds):
        return isinstance(seen, int | float) and seen in wanted
    return seen == wanted


def _shown(seen: Value, measure: Measure) -> str:
    if isinstance(seen, set):
        return ", ".join(sorted(seen)) or "none"
    if isinstance(seen, int | float):
        return format_duration(round(seen)) if measure.is_duration else f"{seen:.0f}"
    return seen or "no value"


async def observe(stage: Stage, expect: Expect) -> None:
    """Measures of the reference connector's internals are left out for any other target."""
    if stage.connector is None:
        return
    if expect.stored is not None:
        stage.history.rows = await stage.connector.rows()
    now = stage.world.now()
    for name, wanted in expect.wanted().items():
        measure = MEASURES[name]
        if measure.needs == "reference" and "reference" not in stage.abilities:
            continue
        seen, wanted = measure.take(stage, expect), measure.as_taken(wanted)
        where = f" on {expect.terminal}" if expect.terminal else ""
        detail = (
            f"at {format_wall(stage.history.zone.wall(now))}{where}, {name.replace('_', ' ')}: expected {wanted},"
            f" saw {_shown(seen, measure)}" + f": {expect.because}" * bool(expect.because)
        )
        stage.history.observations.append(Observation(now, name.replace("_", "-"), _holds(name, wanted, seen), detail))
