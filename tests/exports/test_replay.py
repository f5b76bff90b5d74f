"""What an import says about a log, and that its scenario puts the same stamps on the terminal."""

from datetime import datetime, timedelta
from typing import get_args

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from punchbench.scenarios.exports.tables import Refusal
from punchbench.wire.punches import Kind
from support import result_of, script_of
from support.exports import attlog, imported


def log(*times):
    return [(str(user), time + ":00") for user, time in enumerate(times, 1)]


def replayed(rows, replay_from="2026-01-01", **options):
    """The true time of each row, once a run has shown the same stamps in the same order."""
    result = result_of(imported(attlog(rows), replay_from=replay_from, **options)[0])
    assert result.verdict == "passed", (result.reason, result.checks)
    assert [(punch.user, punch.screen) for punch in result.punches] == rows
    return [punch.made[:16] for punch in result.punches]


A_YEAR_AHEAD = log("2026-03-09 08:00", "2027-03-09 08:10", "2027-03-09 08:20", "2027-03-09 08:30", "2026-03-09 09:00")
RESET = log("2026-03-09 08:00", "2000-01-01 00:05", "2000-01-01 00:25", "2026-03-09 09:00")


@pytest.mark.parametrize("exported", ["2026-03-10", "2030-01-01"])
def test_a_year_ahead_is_found_even_once_that_year_has_come(exported):
    assert replayed(A_YEAR_AHEAD, exported=exported)[1:4] == [f"2026-03-09 08:{tens}0" for tens in "123"]
    assert imported(attlog(A_YEAR_AHEAD), exported=exported)[1][0].startswith("lines 2-4: 3 rows dated in the future")


def test_a_log_that_ends_in_the_future_leaves_the_clock_ahead():
    assert script_of(imported(attlog(A_YEAR_AHEAD[:4]))[0]).units["gate"].spec.clock.skew == 365 * 86400


def test_rows_of_the_year_2000_keep_their_spacing():
    assert replayed(RESET)[1:3] == ["2026-03-09 08:01", "2026-03-09 08:21"]
    assert imported(attlog(RESET))[1][0].startswith("lines 2-3: 2 rows dated in the year 2000")


def test_a_clock_that_was_behind_for_a_while():
    rows = log("2026-03-09 08:00", "2026-03-09 08:10", "2025-03-09 08:20", "2026-03-09 08:30")
    assert replayed(rows)[2] == "2026-03-09 08:20"
    assert imported(attlog(rows))[1][0].startswith("line 3: a backward step of 364 d")


def test_the_end_of_summer_time_needs_no_clock_step():
    rows = log("2026-10-25 02:10", "2026-10-25 02:50", "2026-10-25 02:20", "2026-10-25 03:10")
    text, remarks = imported(attlog(rows), "Europe/Berlin", replay_from="2026-10-25")
    assert "set_clock" not in text and remarks[0].endswith("as summer time ends")
    replayed(rows, zone="Europe/Berlin")


@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_kind_plays_a_troubled_log(kind):
    rows = [*RESET, ("5", "2026-02-30 09:00:00"), *log("2027-03-09 09:10", "2026-03-09 09:30", "2026-03-09 09:20")]
    for choices in ({}, {"replay_from": "2026-03-09"}, {"replay_from": "2026-03-09 09:15"}):
        result = result_of(imported(attlog(rows), kind=kind, **choices)[0])
        assert (result.verdict, len(result.punches)) == ("passed", 7), (choices, result.reason, result.checks)


def test_a_hikvision_can_hold_1970():
    replayed(log("2026-03-09 08:00", "1970-01-01 08:10", "2026-03-09 09:00"), "2026-03-09 08:30", kind="hikvision")


@settings(max_examples=30, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 900), st.sampled_from([0, 0, 0, -600, 4000, 4e7, -4e7, -8.1e8])), max_size=10),
    st.sampled_from(["2026-03-29 01:30", "2026-10-25 02:30"]),
)
def test_any_doings_of_the_clock_are_replayed_stamp_for_stamp(happenings, start):
    time, rows = datetime.fromisoformat(start), []
    for user, (gap, skew) in enumerate([(0, 0), *happenings, (60, 0)], 1):
        time += timedelta(seconds=gap)
        rows.append((str(user), str(time + timedelta(seconds=skew))))
    options = {"zone": "Europe/Berlin", "replay_from": "2026-03-01", "exported": "2026-11-01"}
    try:
        assume(script_of(imported(attlog(rows), **options)[0]).scenario.duration < 86400)
    except Refusal:
        assume(False)
    replayed(rows, **options)


def test_a_stamp_in_the_hour_that_spring_skips():
    replayed(log("2026-03-29 01:50", "2026-03-29 02:10", "2026-03-29 03:30"), zone="Europe/Berlin")


def test_silent_days_leave_out_the_weekends():
    days = [day for day in range(2, 28) if day % 7 > 1 and day not in (17, 18)]
    remarks = imported(attlog(log(*(f"2026-03-{day:02} 09:00" for day in days))))[1]
    assert [each for each in remarks if "silent" in each] == ["2 silent days: no punch from 2026-03-17 to 2026-03-18"]


def test_a_long_replay_polls_less_often_and_a_longer_one_is_refused():
    rows = log("2024-01-09 08:00", "2026-03-09 08:00", "2026-06-09 08:00")
    assert script_of(imported(attlog(rows), replay_from="2026-01-01")[0]).scenario.connector.poll == 3600
    with pytest.raises(Refusal, match="--replay-until"):
        imported(attlog(rows), replay_from="2024-01-01")


def test_a_replay_that_could_judge_nothing_is_refused():
    with pytest.raises(Refusal, match="from 2026-03-09 08:00:00 to 2026-03-09 09:00:00"):
        imported(attlog(RESET), replay_from="2026-03-10")


def test_ids_that_a_kind_cannot_hold_can_be_replaced():
    source = attlog((user, "2026-03-09 08:00:00") for user in ("9", "EMP-7", "9"))
    with pytest.raises(Refusal, match="--replace-ids") as refusal:
        imported(source, kind="push_terminal")
    assert refusal.value.line == 2
    text, _ = imported(source, kind="push_terminal", replace_ids=True)
    assert [punch.user for punch in script_of(text).units["gate"].history] == ["101", "102", "101"]


def test_a_report_that_is_sorted_by_person_is_not_taken_for_a_jumping_clock():
    report = "Person ID,Time\n" + "".join(f"{user},2026-03-09 {hour}:0{user}\n" for user in "12" for hour in (8, 17))
    with pytest.raises(Refusal, match=r"sorted by person.*--order time"):
        imported(report.encode(), replay_from="2026-03-09")
    assert "set_clock" not in imported(report.encode(), replay_from="2026-03-09", order="time")[0]
    assert "set_clock" in imported(report.encode(), replay_from="2026-03-09", order="file")[0]


def test_one_device_of_several():
    report = b"Person ID,Time,Attendance Check Point\n1,2026-03-09 08:00,Gate\n2,2026-03-09 08:01,Yard\n"
    assert "--device picks one of 'Gate' (1), 'Yard' (1)" in imported(report)[1][0]
    assert [punch.user for punch in script_of(imported(report, device="Yard")[0]).units["gate"].history] == ["2"]
    with pytest.raises(Refusal, match="did you mean 'Yard'"):
        imported(report, device="yard")
