"""The event search, and the index behind it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.simulators.hikvision.index import EventIndex, Filter, Span
from punchbench.simulators.log import Log, Record
from punchbench.wire.hikvision.events import code_of
from support.hikvision import at_gate, gate_test

SIXTY = "older: {punches: 60, every: 1m}"  # from 10:00 to 10:59


@gate_test(SIXTY)
async def test_pages_are_cut_silently(gate):
    async def page(position, size):
        found = (await gate.search(searchResultPosition=position, maxResults=size)).json["AcsEvent"]
        return found["responseStatusStrg"], found["numOfMatches"], found["totalMatches"]

    assert await page(0, 1000) == ("MORE", 30, 60)
    assert await page(0, 5) == ("MORE", 5, 60)
    assert await page(30, 30) == ("OK", 30, 60)
    assert await page(60, 30) == ("NO MATCH", 0, 0)
    assert (gate.station.facts.transfers, gate.station.facts.records_sent) == (4, 65)


@pytest.mark.parametrize(
    ("switches", "conditions", "expected"),
    [
        ("", {"startTime": "2026-10-29T10:01:00+05:45", "endTime": "2026-10-29T10:03:00+05:45"}, [2, 3, 4]),
        ("end_bound: exclusive", {"endTime": "2026-10-29T10:02:00+05:45"}, [1, 2]),
        ("", {"endTime": "2026-10-29T04:16:00Z"}, [1, 2]),
        ("z_bounds: reject", {"endTime": "2026-10-29T04:16:00Z"}, "endTime"),
        ("", {"startTime": "2026-10-29T10:58:00"}, "startTime"),
        ("bare_bounds: digits", {"startTime": "2026-10-29T10:58:00"}, [59, 60]),
        ("", {"startTime": "2026-10-29T10:58:00.000+05:45"}, "startTime"),
        ("", {"startTime": "2026-10-29T10:58:00+05:45", "endTime": "2026-10-29T10:00:00+05:45"}, []),
        ("", {"startTime": "9999-12-31T23:59:59-12:00", "endTime": "0001-01-01T00:00:00+14:00"}, []),
        ("", {"beginSerialNo": 59, "endSerialNo": 999999999}, [59, 60]),
        ("", {"beginSerialNo": 59}, "endSerialNo"),
        ("", {"beginSerialNo": 59, "endSerialNo": 4294967295}, "endSerialNo"),
        ("", {"minor": ...}, "minor"),
        ("", {"major": "5"}, "major"),
        ("", {"major": 5, "minor": 75}, []),
        ("", {"employeeNoString": "103", "maxResults": 2}, [3, 13]),
        ("", {"employeeNo": "103", "maxResults": 2}, [1, 2]),
        ("", {"name": "Mira", "maxResults": 2}, [2, 12]),
        ("", {"timeReverseOrder": True, "searchResultPosition": 1, "maxResults": 2}, [59, 58]),
        ("search_id_max: 20", {"searchID": "x" * 21}, "searchID"),
    ],
)
def test_conditions(switches, conditions, expected):
    async def test(gate):
        if isinstance(expected, list):
            assert await gate.found(**conditions) == expected
        else:
            heard = await gate.search(**conditions)
            assert (heard.status, heard.json["errorMsg"]) == (400, expected)

    at_gate(test, f"{SIXTY}, users: {{102: Mira}}, firmware: {{{switches}}}")


@pytest.mark.parametrize(
    ("switches", "second_page"), [("", [2, 3]), ("paging: frozen", [3]), ("order: serial", [3, 4])]
)
def test_a_punch_between_pages_after_the_clock_went_back(switches, second_page):
    async def test(gate):
        assert await gate.found(minor=38, maxResults=2) == [1, 2]
        gate.step_clock(-3600)
        gate.punch("9")
        assert await gate.found(minor=38, searchResultPosition=2) == second_page
        assert len(await gate.found(minor=38)) == 4

    at_gate(test, f"older: {{punches: 3}}, firmware: {{{switches}}}")


@pytest.mark.parametrize(
    ("switches", "key", "rows"),
    [
        ("", "minor", [38, 21, 38, 22]),
        ("unlock_first: on", "minor", [21, 38, 38, 22]),
        ("", "attendanceStatus", [None] * 4),
        ("attendance_status: undefined", "attendanceStatus", ["undefined", None, "undefined", None]),
        ("attendance_status: real", "attendanceStatus", ["checkIn", None, "checkOut", None]),
        ("time_format: space_no_offset", "time", [f"2026-10-29 11:00:0{second}" for second in "0035"]),
        (
            "ghost_hour: on",
            "time",
            [
                f"2026-10-29T{time}+05:45"
                for time in (*["11:00:00"] * 2, "11:00:03", "11:00:05", "12:00:00", "12:00:03")
            ],
        ),
    ],
)
def test_what_two_punches_leave_in_the_log(switches, key, rows):
    async def test(gate):
        gate.punch("1", direction="in")
        await gate.world.sleep(3)
        gate.punch("1", direction="out")
        await gate.world.sleep(10)
        assert await gate.found(key) == rows

    at_gate(test, f"firmware: {{{switches}}}")


@pytest.mark.parametrize(("switches", "oldest"), [("capacity: 50", 11), ("capacity: 50, evict: 20", 21)])
def test_a_full_log(switches, oldest):
    async def test(gate):
        assert await gate.found(maxResults=1) == [oldest]
        conditions = {"AcsEventTotalNumCond": {"major": 5, "minor": 0}}
        counted = await gate.ask("POST", "/ISAPI/AccessControl/AcsEventTotalNum?format=json", conditions)
        assert counted.json == {"AcsEventTotalNum": {"totalNum": 61 - oldest}}

    at_gate(test, f"{SIXTY}, firmware: {{{switches}}}")


@gate_test(SIXTY)
async def test_a_client_can_have_events_deleted(gate):
    target = "/ISAPI/AccessControl/AcsEvent/StorageCfg?format=json"
    await gate.ask("PUT", target, {"EventStorageCfg": {"mode": "time", "checkTime": "2026-10-29 10:58:00"}})
    assert await gate.found() == [59, 60]
    await gate.ask("PUT", target, {"EventStorageCfg": {"mode": "regular", "period": 2}})
    assert (await gate.ask("GET", target)).json == {"EventStorageCfg": {"mode": "regular", "period": 2}}
    await gate.world.sleep(121)
    assert await gate.found() == []
    assert {punch.gone.by for punch in gate.stage.history.punches} == {"connector"}


@gate_test()
async def test_a_picture_is_served_with_or_without_its_tail(gate):
    gate.punch("1", method="face", photo="good")
    [url] = await gate.found("pictureURL", minor=75)
    path = "/LOCALS/pic/acsLinkCap/202610_00/29_110000_30075_0.jpeg"
    assert url == f"http://{gate.station.address}{path}@WEB000000000001"
    for target in (path, f"{path}@WEB000000000001"):
        picture = await gate.ask("GET", target)
        assert (picture.headers["Content-Type"], picture.body[:2], len(picture.body)) == (
            "image/jpeg",
            b"\xff\xd8",
            30_000,
        )
    assert await gate.found("pictureURL", minor=75, picEnable=False) == [None]


small = st.integers(0, 12)
searches = st.tuples(
    st.sampled_from([Filter(), Filter(5, 1)]),
    st.sampled_from([Span(1, 99, 0, 99), Span(3, 9, 0, 99)]) | st.builds(Span, small, small, small, small),
)
changes = st.lists(st.tuples(small, st.integers(1, 2)), max_size=6) | st.just("wipe")


@settings(max_examples=200, deadline=None)
@given(st.lists(st.tuples(changes, searches), max_size=8), st.booleans(), st.integers(2, 12))
def test_the_index_agrees_with_a_plain_scan(rounds, by_time, capacity):
    log = Log(capacity)
    index = EventIndex(log, by_time=by_time)
    for change, (wanted, span) in rounds:
        if change == "wipe":
            log.clear()
        else:
            for stamp, minor in change:
                log.append(Record(stamp, 0, code=code_of(5, minor)))
        expected = [
            each
            for each in log.records
            if (not wanted.minor or each.code == code_of(5, 1))
            and span.first <= each.number <= span.last
            and span.start <= each.stamp <= span.end
        ]
        expected.sort(key=lambda each: (each.stamp * by_time, each.number))
        assert index.find(wanted, span).page(0, 99, reverse=False) == expected
