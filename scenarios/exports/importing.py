"""From an export's rows to a scenario, by the user's choices."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from ...simulators.kinds import simulator_type
from ...timebase.durations import spell_duration
from ...timebase.moments import DAY, MINUTE, Wall, date_of, format_wall, wall_of
from ...timebase.zones import Zone
from ...wire.punches import Kind
from ...wire.settings import unknown
from ..fields import UserId
from ..model import DURATION_LIMIT
from ..yaml_file import SIZE_LIMIT, Mistake, mistakes_at
from .oddities import counted, lines_of, oddities, sorted_by
from .reading import Export, Row
from .tables import Refusal
from .timeline import Placed, place_rows
from .writing import poll_for, scenario_text, span_of

Say = Callable[[str], object]

_MOST_REASONS = 20
_FIRST_NEW_ID = 101
_FIRST_YEARS: dict[Kind, int] = {"hikvision": 1970}  # the other kinds count from 2000


@dataclass(frozen=True)
class Choices:
    zone: Zone
    exported: Wall  # a later stamp lies in the future
    kind: Kind | None = None
    replay_from: Wall | None = None
    replay_until: Wall | None = None
    device: str | None = None
    order: Literal["file", "time"] | None = None
    replace_ids: bool = False
    strict: bool = False


def scenario_from(export: Export, choices: Choices, say: Say) -> str:
    """The scenario as YAML. Remarks go to `say`, also those made before a Refusal is raised."""
    kind, zone = choices.kind or export.format.kind, choices.zone
    rows = _usable_rows(export, kind, choices.strict, say)
    rows = _of_one_device(rows, choices.device, say)
    rows = _in_order(rows, export.format.is_report, choices, say)
    rows = _with_new_ids(rows) if choices.replace_ids else _with_checked_ids(rows, kind)
    if all(row.garbled for row in rows):
        raise Refusal("no row has a date that exists", rows[0].line)
    placed = place_rows(rows, zone, choices.exported)
    for remark in (*export.remarks, *oddities(placed, zone, choices.exported)):
        say(remark)
    past, replayed = _split(placed, kind, choices, say)
    text = scenario_text(past, replayed, zone, kind, export.format.name)
    if len(text.encode()) > SIZE_LIMIT:
        raise Refusal(f"the scenario would be over the limit of {SIZE_LIMIT >> 20} MiB; keep the part that matters")
    say(f"{counted(len(past), 'row')} became the history of a {kind}, and {len(replayed):,} are replayed")
    if not replayed:
        say("no punch has to be delivered; to judge a connector on the later rows, add --replay-from DATE")
    return text


def _usable_rows(export: Export, kind: Kind, strict: bool, say: Say) -> list[Row]:
    year = _FIRST_YEARS.get(kind, 2000)
    earliest = wall_of(year, 1, 1)
    rows = [row for row in export.rows if row.stamp >= earliest]
    too_old = {row.line: f"a {kind} holds no date before {year}" for row in export.rows if row.stamp < earliest}
    left_out = sorted((export.left_out | too_old).items())
    for line, reason in left_out[:_MOST_REASONS]:
        say(f"line {line}: left out: {reason}")
    if more := left_out[_MOST_REASONS:]:
        say(f"left out as well: {lines_of(line for line, _ in more)}")
    if not rows:
        raise Refusal("no row can be read" if left_out else "there are headings, but no rows")
    if left_out and (strict or len(left_out) > len(rows)):
        cause = "--strict allows none" if strict else "that is most of them; if the columns are mistaken, use --columns"
        raise Refusal(f"{counted(len(left_out), 'row')} cannot be read, and {cause}")
    return rows


def _of_one_device(rows: list[Row], device: str | None, say: Say) -> list[Row]:
    devices = Counter(row.device for row in rows)
    if device is None:
        if len(devices) > 1:
            names = ", ".join(f"{name[:40]!r} ({count:,})" for name, count in devices.most_common(10))
            say(f"the rows of {len(devices):,} devices were put on one terminal; --device picks one of {names}")
        return rows
    if device not in devices:
        raise Refusal(unknown("device", device, devices) if any(devices) else "no column names a device for --device")
    return [row for row in rows if row.device == device]


def _in_order(rows: list[Row], is_report: bool, choices: Choices, say: Say) -> list[Row]:
    if choices.order == "time":
        return sorted(rows, key=lambda row: row.stamp)
    if choices.order is None and is_report and (how := sorted_by(rows)):
        doubt = f"the report seems to be sorted {how}, so its backward steps may not be the clock's"
        if choices.replay_from is not None:
            raise Refusal(f"{doubt}; give --order time to sort it, or --order file to replay it as it is")
        say(f"{doubt}; --order time sorts it")
    return rows


def _with_new_ids(rows: list[Row]) -> list[Row]:
    users = dict.fromkeys(row.user for row in rows)
    new_ids = {user: str(number) for number, user in enumerate(users, _FIRST_NEW_ID)}
    return [row._replace(user=new_ids[row.user]) for row in rows]


def _with_checked_ids(rows: list[Row], kind: Kind) -> list[Row]:
    simulator, user_id = simulator_type(kind), TypeAdapter[str](UserId)
    firmware = simulator.firmware_type()
    for user, line in {row.user: row.line for row in reversed(rows)}.items():
        try:
            with mistakes_at():
                simulator.wire_user(firmware, user_id.validate_python(user))
        except Mistake as mistake:
            raise Refusal(f"a {kind} cannot hold this id ({mistake}); give --replace-ids", line) from None
    return rows


def _split(
    placed: Sequence[Placed], kind: Kind, choices: Choices, say: Say
) -> tuple[Sequence[Placed], Sequence[Placed]]:
    """The rows that are history, and those that are replayed."""
    zone = choices.zone
    if choices.replay_from is None:
        return placed, []
    first, end = (
        len(placed) if wall is None else bisect_left(placed, zone.instant(wall), key=lambda each: each.made)
        for wall in (choices.replay_from, choices.replay_until)
    )
    past, replayed = placed[:first], placed[first:end]
    if not any(abs(each.skew) < DAY and not each.row.garbled for each in replayed):
        times = [format_wall(each.row.stamp) for each in placed if not (each.skew or each.row.garbled)]
        known = f"; those run from {times[0]} to {times[-1]}" if times else ""
        raise Refusal(f"the time to replay holds no row that a right clock stamped{known}")
    _, duration = span_of(past, replayed, zone)
    if duration > DURATION_LIMIT:
        raise Refusal(
            f"the replay would run to {date_of(zone.wall(replayed[-1].made))}, which is over the limit of"
            f" {spell_duration(DURATION_LIMIT)}; give a later --replay-from, or --replay-until"
        )
    if end < len(placed):
        say(f"--replay-until leaves out {counted(len(placed) - end, 'later row')}")
    if (poll := poll_for(duration, kind, end)) > MINUTE:
        say(
            f"the replay lasts {spell_duration(duration)}, so the reference connector will poll every"
            f" {spell_duration(poll)}; another connector keeps its own pace, and --replay-until shortens its run"
        )
    return past, replayed
