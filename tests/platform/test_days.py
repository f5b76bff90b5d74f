from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.platform_stub.config import PlatformConfig
from punchbench.platform_stub.days.rules import DayRules, Stamp, build_days
from punchbench.platform_stub.schema import SCHEMA
from punchbench.platform_stub.service import Platform
from punchbench.runtime.database import Database, connect
from punchbench.timebase.clock import SystemClock
from punchbench.timebase.moments import DAY, HOUR, parse_wall
from punchbench.wire.hours import Hours
from punchbench.wire.operator_api import Employee, Event
from support.platform_api import in_office, office_test

MONDAY = parse_wall("2024-10-07")
OFFICE_HOURS = {"roster": [{"start": "10:00", "end": "19:00"}]}  # the middle of the rest is 02:30


def stamps(day, text):
    punches = (punch.partition("/") for punch in text.split())
    return [Stamp(parse_wall(f"2024-10-{day} {time}"), label or "none") for time, _, label in punches]


def handed_back(yesterday, today, hours):
    days = build_days(stamps(7, yesterday) + stamps(8, today), Hours(**hours), DayRules())
    return len(days.get(MONDAY, [])) - len(yesterday.split())


@pytest.mark.parametrize(
    ("closes", "stays"),
    [
        pytest.param(("10:30 13:00 14:00", "00:57", {}), ("10:30 13:00", "00:57", {}), id="yesterday is open"),
        pytest.param(("10:30/in", "00:57", {}), ("10:30/out", "00:57", {}), id="it did not end on a check-out"),
        pytest.param(("10:30", "00:57/out", {}), ("10:30", "00:57/in", {}), id="the punch is no check-in"),
        pytest.param(("15:00", "05:59:59", {}), ("15:00", "06:00:00", {}), id="before 06:00"),
        pytest.param(("12:00", "02:29:59", OFFICE_HOURS), ("12:00", "02:30:00", OFFICE_HOURS), id="before the middle"),
        pytest.param(("09:00", "01:00:00", {}), ("09:00", "01:00:01", {}), id="within 16 h"),
        pytest.param(("09:00 12:00 13:00", "01:00", {}), ("08:59 12:00 13:00", "01:00", {}), id="of the opening punch"),
        pytest.param(
            ("12:00", "03:00", {"roster": [{"start": "10:00", "end": "19:00", "days": ["mon"]}]}),
            ("12:00", "03:00", OFFICE_HOURS),
            id="a rest gap needs two shifts",
        ),
        pytest.param(("09:00 20:00:00", "00:57", {}), ("09:00 19:59:59", "00:57", {}), id="overnight: from 20:00"),
        pytest.param(("14:00 22:00", "05:59:59", {}), ("14:00 22:00", "06:00", {}), id="overnight: after a day"),
        pytest.param(("22:00", "08:59:59", {}), ("22:00", "09:00", {}), id="overnight: after an evening"),
        pytest.param(("22:00/in", "08:00", {}), ("22:00/out", "08:00", {}), id="overnight: a lone checkout"),
    ],
)
def test_each_condition_on_either_side_of_its_boundary(closes, stays):
    assert (handed_back(*closes), handed_back(*stays)) == (1, 0)


def test_a_late_checkout_is_one_punch_and_a_night_is_all_of_them():
    assert handed_back("10:30", "00:57 01:10", {}) == 1
    assert handed_back("22:00", "02:00 02:30 06:10 22:00", {}) == 3


def test_the_night_shift_flag_is_no_cure():
    assert handed_back("", "10:00 12:00", {"night_shift": True}) == 1


@office_test
async def test_in_at_10_30_and_out_at_00_57_is_one_day_and_leaves_the_next_alone(office):
    await office.employ("7")
    await office.push({"time": "2026-10-27 10:30"}, {"time": "2026-10-28 10:15"}, {"time": "2026-10-28 19:00"})
    _, next_day = await office.rows("days")
    await office.push({"time": "2026-10-28 00:57"})
    closed = {"employee": "7", "date": "2026-10-27", "first": "2026-10-27 10:30:00", "last": "2026-10-28 00:57:00"}
    closed |= {"seconds": 14 * HOUR + 27 * 60, "punches": 2, "open": False}
    assert await office.rows("days") == [closed, next_day]


def test_a_night_over_the_end_of_summer_time_has_its_real_length():
    async def test(office):
        await office.employ("7")
        await office.push({"time": "2026-10-24 22:00"}, {"time": "2026-10-25 06:00"})
        return await office.rows("days", "seconds")

    assert in_office(test, "Europe/London") == [(9 * HOUR,)]


@office_test
async def test_days_are_built_without_being_asked_for_and_a_crowded_one_is_not_reread_for_each_punch(office):
    platform, read = office.stage.platform.service, []
    rebuild = platform.day_book._rebuild
    platform.day_book._rebuild = lambda *job: read.append(rebuild(*job)) or read[-1]
    await office.employ("7")
    for number in range(500):
        await office.push({"trans_id": str(number)})
        await office.sleep(1)
    await office.sleep(HOUR)
    assert platform.database.query("SELECT punches FROM days") == [(500,)]
    assert sum(read) < 3 * 500


HOURS = st.sampled_from([{}, OFFICE_HOURS, {"night_shift": True}, {"roster": [{"start": "22:00", "end": "06:00"}]}])
STAMPS = st.builds(
    lambda day, hour, direction: Stamp(MONDAY + day * DAY + hour * HOUR, direction),
    st.integers(0, 4),
    st.sampled_from([0, 1, 2, 3, 5, 6, 8, 10, 12, 15, 19, 20, 23]),
    st.sampled_from(["none", "none", "none", "in", "out"]),
)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.tuples(STAMPS, st.booleans()), max_size=20, unique_by=lambda each: each[0]), HOURS, HOURS)
def test_every_punch_lies_in_exactly_one_day_whatever_the_order_of_arrival(arrivals, hours_at_first, hours):
    with closing(connect(None, SCHEMA)) as connection:
        platform = Platform(PlatformConfig(zone="+05:45", key="k", secret="s" * 8), SystemClock(), Database(connection))
        platform.directory.put_employees([Employee(code="7", **hours_at_first)])
        for stamp, rebuild_now in arrivals:
            platform.ingest.take_event(Event(employee="7", time=stamp.time, direction=stamp.direction))
            if rebuild_now:
                platform.day_book.days()
        platform.directory.put_employees([Employee(code="7", **hours)])
        stored = platform.day_book.days()
    punches = sorted(stamp for stamp, _ in arrivals)
    days = sorted(build_days(punches, Hours(**hours), DayRules()).items())
    assert [stamp for _, day in days for stamp in day] == punches
    assert [record[1:] for record in stored] == [(date, len(day), day[0].time, day[-1].time) for date, day in days]
