"""The connector's side: nothing is lost, whatever the firmware does or the log does meanwhile."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.connector.readers.hikvision import HikvisionReader
from punchbench.connector.readers.reader import START_OF_LOG, PasswordRefused
from punchbench.scenarios.profiles import bundled_profiles
from punchbench.wire.hikvision.firmware import HikvisionFirmware
from support import result_of
from support.hikvision import at_gate, gate_test


def other_values():
    for name, field in HikvisionFirmware.model_fields.items():
        values = [not field.default] if field.annotation is bool else get_args(field.annotation)
        yield from (f"{name}: {value}" for value in values if isinstance(value, str | int) and value != field.default)


SWITCHES = [
    *other_values(),
    *("page_cap: 1", "page_cap: 10", "search_id_max: 15", "nonce_uses: 1", "nonce_uses: 3", "capacity: 80, evict: 9"),
    *(f"profile: {name}" for name in bundled_profiles() if name.startswith("hikvision")),
]


@pytest.mark.parametrize("switches", SWITCHES)
def test_every_switch_loses_nothing(switches):
    result = result_of(f"""
        duration: 12m
        settle: 6m
        terminals:
          gate:
            kind: hikvision
            pushes: {"push" in switches}
            clock: {{zone: +08:00, skew: 3m}}
            older: {{punches: 12, every: 1h}}
            firmware: {{{switches}}}
        steps:
          - {{at: 70s, outage: {{of: gate, for: 3m}}}}
          - {{at: 2m, punch: {{user: 1, count: 12, every: 7s, users: 12, direction: in, photo: good}}}}
          - {{at: 160s, set_clock: {{skew: -5m}}}}
          - {{at: 3m, command: {{backfill: 2d}}}}
          - {{at: 8m, power_cut: {{for: 10s, clock_lost: false}}}}
          - {{at: 9m, wipe: {{}}}}
          - {{at: 10m, punch: {{user: 50, method: card}}}}
    """)
    assert [punch.fate for punch in result.punches] == ["stored"] * 25
    # Nothing on the wire tells a ghost from a punch, so it is delivered.
    assert [check.id for check in result.checks if not check.ok] == ["no-phantom"] * ("ghost" in switches)


@gate_test("older: {punches: 100}")
async def test_a_quiet_poll_is_two_exchanges(gate):
    reader = gate.reader()
    mark = await reader.end_mark()
    before = gate.station.facts.contacts
    await reader.read_clock()
    assert await reader.after(mark) == ([], mark)
    assert gate.station.facts.contacts - before == 2
    await reader.shut_down()


@gate_test("older: {punches: 100}, first_number: 2000000000, firmware: {page_cap: 10}")
async def test_the_end_of_the_log_is_not_its_newest_time(gate):
    gate.step_clock(-86400)
    for user in range(25):
        gate.punch(str(user))
    reader = gate.reader()
    await reader.read_clock()
    mark = await reader.end_mark()
    gate.punch("last")
    assert [entry.user for entry in (await reader.after(mark))[0]] == ["last"]
    await reader.shut_down()


@gate_test()
async def test_a_wipe_is_noticed_when_only_the_person_differs(gate):
    reader, mark = gate.reader(), START_OF_LOG
    await reader.read_clock()
    for user in "12":
        gate.punch(user)
        await gate.world.sleep(6)
        entries, mark = await reader.after(mark)
        assert [entry.user for entry in entries] == [user]
        gate.simulator.wipe()
        gate.step_clock(-6)
    await reader.shut_down()


@settings(max_examples=40, deadline=None)
@given(
    st.lists(st.lists(st.integers(-9000, 9000), max_size=3), max_size=10),
    st.sampled_from(["", "order: serial", "paging: frozen", "capacity: 25"]),
)
def test_punches_that_land_between_pages_are_read(arrivals, switches):
    """Each arrival is a step of the clock, and then a punch."""

    async def test(gate):
        pending, users = list(arrivals), iter(range(1000, 2000))

        class Interrupted(HikvisionReader):
            async def _page(self, *arguments):
                page = await super()._page(*arguments)
                for step in pending.pop() if pending else ():
                    gate.step_clock(step)
                    gate.punch(str(next(users)))
                return page

        reader = gate.reader(Interrupted)
        await reader.read_clock()
        entries, mark = await reader.after(START_OF_LOG)
        pending.clear()
        entries += (await reader.after(mark))[0]
        await reader.shut_down()
        held = {(record.user, record.stamp) for record in gate.terminal.log.records if record.user}
        assert held <= {(entry.user, entry.screen) for entry in entries}

    at_gate(test, f"older: {{punches: 25}}, firmware: {{page_cap: 4, {switches}}}")


@gate_test(
    "older: {punches: 3, every: 1h}, firmware: {end_bound: exclusive}", "zone: Europe/Berlin\nstart: 2026-07-01 12:00"
)
async def test_a_window_in_another_season_keeps_both_its_ends(gate):
    first, _, last = (record.stamp for record in gate.terminal.log.records)
    gate.step_clock(180 * 86400)
    reader = gate.reader()
    assert len(await reader.between(first, last, (await reader.read_clock()).offset)) == 3
    await reader.shut_down()


@gate_test()
async def test_a_wrong_password_costs_one_login_and_a_lock_is_waited_out(gate):
    reader = gate.reader()
    await reader.read_clock()
    gate.terminal.password = "changed"
    for failures, locked_for in enumerate([0, 0, 0, 0, 1800], 1):
        with pytest.raises(PasswordRefused) as refusal:
            await reader.read_clock()
        assert (gate.station.facts.failed_logins, refusal.value.locked_for) == (failures, locked_for)
    await reader.shut_down()


@gate_test("firmware: {https: on}")
async def test_https_needs_the_right_pin(gate):
    for changes, complaint in (({"fingerprint": "0" * 64}, "not the pinned one"), ({"fingerprint": None}, "verify")):
        reader = gate.reader(**changes)
        with pytest.raises(OSError, match=complaint):
            await reader.read_clock()
        await reader.shut_down()
    assert gate.station.facts.contacts == 0
    reader = gate.reader()
    assert (await reader.read_clock()).offset == 20700
    await reader.shut_down()


@pytest.mark.parametrize("fault", ["busy", "error", "drop_answer", "cut, after: 700", "punch, user: 9"])
def test_a_fault_between_pages(fault):
    result = result_of(f"""
        duration: 8m
        settle: 3m
        terminals:
          gate: {{kind: hikvision, firmware: {{page_cap: 10}}}}
        steps:
          - {{at: 70s, outage: {{of: gate, for: 3m}}}}
          - {{at: 2m, punch: {{user: 101, count: 12, every: 7s, users: 12}}}}
          - {{at: 4m30s, fault: {{of: gate, request: log, nth: 3, do: {fault}}}}}
    """)
    assert (result.verdict, {punch.fate for punch in result.punches}) == ("passed", {"stored"})
