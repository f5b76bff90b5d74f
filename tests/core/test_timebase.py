import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.timebase.durations import format_duration, parse_duration, spell_duration
from punchbench.timebase.moments import HOUR, format_wall, parse_wall
from punchbench.timebase.zones import Change, RuleZone, Summer, format_offset, parse_offset, parse_posix, parse_zone
from support import ROOT

offsets = st.integers(-12 * 4, 14 * 4).map(lambda quarters: quarters * 900)
changes = st.builds(Change, st.integers(1, 12), st.integers(1, 5), st.integers(0, 6), st.integers(0, 86399))


@pytest.mark.parametrize(
    ("offset", "text", "posix"),
    [
        (20700, "+05:45", "CST-5:45:00"),
        (-12600, "-03:30", "CST+3:30:00"),
        (-1800, "-00:30", "CST+0:30:00"),
        (-43200, "-12:00", "CST+12:00:00"),
        (50400, "+14:00", "CST-14:00:00"),
    ],
)
def test_offsets_and_their_inverted_posix_form(offset, text, posix):
    assert (format_offset(offset), RuleZone(offset).posix()) == (text, posix)
    assert parse_offset(text) == parse_posix(posix).standard == offset


@given(offsets, st.none() | st.builds(Summer, st.sampled_from([1800, 3600]), changes, changes))
def test_zones_survive_being_written(offset, summer):
    zone = RuleZone(offset, summer)
    assert parse_offset(format_offset(offset)) == offset
    assert parse_posix(zone.posix()) == parse_zone(str(zone)) == zone


def test_the_value_after_dst_is_the_amount_added():
    zone = parse_posix("CST-2:00:00DST01:00:00,M3.5.0/03:00:00,M10.5.0/04:00:00")
    changes = zone.changes(parse_wall("2026-01-01"), parse_wall("2027-01-01"))
    assert [format_wall(zone.wall(at)) for at in changes] == ["2026-03-29 04:00:00", "2026-10-25 03:00:00"]
    assert zone.offset_at(changes[0]) == 3 * HOUR


@pytest.mark.parametrize("name", ["Asia/Kathmandu", "America/St_Johns", "Europe/Berlin", "Australia/Lord_Howe"])
@settings(max_examples=50)
@given(later=st.integers(0, 365 * 86400))
def test_a_terminals_rule_follows_the_office(name, later):
    zone, start = parse_zone(name), parse_wall("2026-06-01")
    for instant in (start + later, *(at + nudge for at in zone.changes(start, start + later) for nudge in (-1, 0))):
        assert zone.as_rule(start).offset_at(instant) == zone.offset_at(instant)
        assert zone.wall(zone.instant(zone.wall(instant))) == zone.wall(instant)


def test_a_repeated_hour_means_its_first_occurrence():
    berlin = parse_zone("Europe/Berlin")
    assert format_wall(int(berlin.instant(parse_wall("2026-10-25 02:30")))) == "2026-10-25 00:30:00"


def test_zones_need_no_files_on_the_host():
    code = "from punchbench.timebase.zones import parse_zone; print(parse_zone('Asia/Kathmandu').offset_at(1.8e9))"
    assert subprocess.check_output([sys.executable, "-c", code], env={"PYTHONTZPATH": ""}) == b"20700\n"


@given(st.integers(-(10**9), 10**9))
def test_durations_survive_being_written(seconds):
    assert parse_duration(format_duration(seconds)) == seconds


def test_durations_as_people_write_them():
    assert parse_duration("2 h 15 min") == parse_duration("2h15m") == parse_duration("2.25h") == 8100
    assert spell_duration(-8100) == "2 h 15 min"


def test_mixing_a_wall_time_and_an_instant_fails_the_type_check(tmp_path):
    (tmp_path / "moments.py").write_text((ROOT / "timebase" / "moments.py").read_text())
    lines = ["wall - Wall(1)", "wall - instant", "wall < instant", "format_wall(instant)", "instant + wall"]
    (tmp_path / "mixed.py").write_text(
        "from moments import *; wall, instant = Wall(1), Instant(1)\n" + "\n".join(lines)
    )
    report = subprocess.run([sys.executable, "-m", "mypy", "mixed.py"], cwd=tmp_path, capture_output=True, text=True)
    assert {line.split(":")[1] for line in report.stdout.splitlines() if ": error" in line} == {"3", "4", "5", "6"}
