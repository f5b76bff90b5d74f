"""The screen, the label beside it, and what a set does to each."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from punchbench.timebase.moments import format_wall, parse_wall
from punchbench.timebase.zones import parse_posix
from support import result_of
from support.hikvision import TIME, at_gate, gate_test

FACTORY = "clock: {zone: +08:00}"
JULY = "zone: Europe/Bucharest\nstart: 2026-07-01 12:00"


def screen(gate):
    return format_wall(gate.terminal.clock.screen())[11:]


@pytest.mark.parametrize(
    ("switch", "sent", "status", "shown"),
    [
        ("convert", "12:00:00+05:45", 200, "14:15:00"),
        ("convert", "12:00:00Z", 200, "20:00:00"),
        ("digits", "12:00:00+05:45", 200, "12:00:00"),
        ("reject", "12:00:00+05:45", 400, "11:00:00"),
        *((each, f"12:00:00{end}", 200, "12:00:00") for each in ("convert", "reject") for end in ("", "+08:00")),
    ],
)
def test_the_offset_of_a_set(switch, sent, status, shown):
    async def test(gate):
        assert (await gate.put_time(timeMode="manual", localTime=f"2026-10-29T{sent}")).status == status
        assert screen(gate) == shown
        assert await gate.found("minor", major=3) == [1028] * (status == 200)

    at_gate(test, f"{FACTORY}, firmware: {{set_offset: {switch}}}")


@pytest.mark.parametrize(("switch", "shown"), [("ignore", "11:00:00"), ("until_sync", "15:00:00")])
def test_ntp_ignores_or_undoes_a_set(switch, shown):
    async def test(gate):
        assert (await gate.put_time(timeMode="NTP", localTime="2026-10-29T15:00:00")).status == 200
        assert screen(gate) == shown
        await gate.world.sleep(660)
        assert screen(gate) == "11:11:00"

    at_gate(test, f"clock: {{mode: ntp}}, firmware: {{ntp_set: {switch}}}")


@gate_test("clock: {mode: ntp}, firmware: {ntp_noise: on}")
async def test_each_sync_is_logged_at_the_interval_that_was_set(gate):
    server = "<addressingFormatType>ipaddress</addressingFormatType><ipAddress>127.0.0.1</ipAddress>"
    await gate.ask(
        "PUT", TIME + "/ntpServers/1", f"<NTPServer>{server}<synchronizeInterval>1</synchronizeInterval></NTPServer>"
    )
    assert (await gate.ask("GET", TIME + "/ntpServers")).tag("ipAddress") == "127.0.0.1"
    await gate.world.sleep(15 * 60 + 1)
    assert await gate.found("minor") == [1029] * 6


@pytest.mark.parametrize(("switch", "label"), [("on", "+05:45"), ("off", "+08:00")])
def test_a_new_zone_moves_the_screen_and_relabels_old_events(switch, label):
    async def test(gate):
        gate.punch("1")
        await gate.ask("PUT", TIME + "/timeZone", "CST-5:45:00")
        assert (await gate.ask("GET", TIME + "/localTime")).body == b"2026-10-29T08:45:00+05:45"
        assert await gate.found("time", minor=38) == [f"2026-10-29T11:00:00{label}"]

    at_gate(test, f"{FACTORY}, firmware: {{relabel_history: {switch}}}")


@pytest.mark.parametrize(
    ("switch", "label", "other"), [("correct", "+03:00", "+02:00"), ("standard_only", "+02:00", "+03:00")]
)
def test_a_window_goes_by_the_summer_label(switch, label, other):
    async def test(gate):
        clock = await gate.ask("GET", TIME)
        assert clock.tag("localTime") == f"2026-07-01T12:00:00{label}"
        assert clock.tag("timeZone") == "CST-2:00:00DST01:00:00,M3.5.0/03:00:00,M10.5.0/04:00:00"
        gate.punch("1")
        for offset, times in ((label, [f"2026-07-01T12:00:00{label}"]), (other, [])):
            window = {"startTime": f"2026-07-01T11:30:00{offset}", "endTime": f"2026-07-01T12:30:00{offset}"}
            assert await gate.found("time", minor=38, **window) == times

    at_gate(test, f"firmware: {{dst_label: {switch}}}", JULY)


@gate_test(f"{FACTORY}, history: [{{user: 007, time: 2026-10-29 11:30}}]", "start: 2026-10-29 12:00")
async def test_the_factory_zone_guard(gate):
    bodies, answer = [], type(gate.simulator).answer

    class Overheard(type(gate.simulator)):
        __slots__ = ()

        def answer(self, request, body):
            bodies.append(body)
            return answer(self, request, body)

    gate.simulator.__class__ = Overheard
    reader = gate.reader()
    reading = await reader.read_clock()
    [punch] = await reader.between(parse_wall("2026-10-29 11:00"), None, reading.offset)
    await reader.set_clock(parse_wall("2026-10-29 12:00"), reading.offset, reading.ntp)
    await reader.shut_down()
    assert (format_wall(reading.screen), format_wall(punch.screen)) == ("2026-10-29 12:00:00", "2026-10-29 11:30:00")
    assert b'"startTime": "2026-10-29T11:00:00+08:00"' in bodies[-2]
    assert b"<timeMode>manual</timeMode>\n<localTime>2026-10-29T12:00:00+08:00</localTime>" in bodies[-1]
    assert screen(gate) == "12:00:00"


@settings(max_examples=25, deadline=None)
@given(st.integers(-12 * 4, 14 * 4).map(lambda quarters: quarters * 15))
@example(-210)
@example(-30)
@example(-12 * 60)
@example(14 * 60)
def test_any_offset_survives_the_wire(minutes):
    hours, rest = divmod(abs(minutes), 60)
    label = f"{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}"
    zone = f"CST{'-' if minutes > 0 else '+'}{hours}:{rest:02}:00"

    async def test(gate):
        reader = gate.reader()
        await reader.read_clock()
        await reader.set_zone(parse_posix(zone))
        reading = await reader.read_clock()
        assert (reading.offset, reading.zone) == (minutes * 60, zone)
        assert reading.screen == parse_wall("2026-10-29 05:15") + minutes * 60
        await reader.set_clock(parse_wall("2026-10-29 12:00"), reading.offset, False)
        assert (await gate.ask("GET", TIME)).tag("localTime") == f"2026-10-29T12:00:00{label}"
        gate.punch("1")
        noon = parse_wall("2026-10-29 12:00")
        assert [(each.screen, each.offset) for each in await reader.between(noon, noon, reading.offset)] == [
            (noon, minutes * 60)
        ]
        await reader.shut_down()

    at_gate(test)


@pytest.mark.parametrize(
    "terminal", ["", "clock: {zone: +08:00}", "clock: {mode: ntp}, firmware: {dst_label: standard_only}"]
)
@pytest.mark.parametrize(
    ("zone", "start"),
    [
        ("Asia/Kathmandu", "2026-10-29 01:40"),
        ("America/St_Johns", "2026-11-01 01:40"),
        ("Europe/Berlin", "2026-10-25 02:40"),
        ("Australia/Lord_Howe", "2026-10-04 01:40"),
    ],
)
def test_offices_across_a_change_of_season(zone, start, terminal):
    result = result_of(f"""
        zone: {zone}
        start: {start}
        duration: 45m
        terminals:
          gate: {{kind: hikvision, older: {{punches: 5, every: 20m}}, {terminal}}}
        steps:
          - {{at: 2m, punch: {{user: 1, count: 8, every: 5m, users: 8}}}}
          - {{at: 40m, command: {{backfill: 2d}}}}
    """)
    assert (result.verdict, [punch.fate for punch in result.punches]) == ("passed", ["stored"] * 13)
