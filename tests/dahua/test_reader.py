"""The reference connector against every kind of Dahua firmware."""

import json
import typing

import pytest

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.connector.clients.dahua import DahuaClient
from punchbench.connector.config import TerminalConfig
from punchbench.connector.readers.dahua import DahuaReader
from punchbench.connector.readers.dahua_log import DahuaLog
from punchbench.connector.readers.reader import TerminalError
from punchbench.scenarios.loader import select
from punchbench.scenarios.profiles import bundled_profiles
from punchbench.wire.dahua import cgi, records
from punchbench.wire.dahua.firmware import DahuaFirmware
from support import on_stage, result_of

BUSY_HOUR = """
- {at: 2m, punch: {user: 007, direction: in, count: 3, every: 0s, users: 3}}
- {at: 3m, noise: {kind: refused, user: 9}}
- {at: 5m, outage: {of: gate, for: 5m}}
- {at: 6m, punch: {user: 200, count: 25, users: 25, method: face, photo: good}}
- {at: 11m, restart: connector}
- {at: 12m, command: {backfill: 24h}}
- {at: 20m, wipe: {}}
- {at: 20m, punch: {user: 300, count: 70, users: 70, every: 0s, direction: out}}
- {at: 22m, set_clock: {skew: -3h}}
- {at: 22m, punch: {user: 007, method: card}}
"""


def played(steps, top="duration: 30m", **terminal):
    return result_of(f"{top}\nterminals: {json.dumps({'gate': {'kind': 'dahua', **terminal}})}\nsteps: {steps}\n")


def failures(result):
    assert result.verdict in ("passed", "failed")
    return [check.id for check in result.checks if not check.ok]


def assert_all_stored(result, count):
    assert [check.detail for check in result.checks if not check.ok] == []
    assert sum(punch.fate == "stored" for punch in result.punches) == count


def other_firmware():
    for name, field in DahuaFirmware.model_fields.items():
        values = (True, False) if field.annotation is bool else typing.get_args(field.annotation)
        yield from ({name: value} for value in values if value != field.default)
    yield from ({"profile": name} for name in bundled_profiles() if name.startswith("dahua-"))


@pytest.mark.parametrize("firmware", list(other_firmware()), ids=json.dumps)
def test_every_switch(firmware):
    # With wall-clock epochs, nothing tells the scale of recent history before the first fresh punch.
    older = {"punches": 2, "every": "9h"} if "epoch" in firmware else {"punches": 60, "every": "10m"}
    result = played(BUSY_HOUR, firmware={"row_cap": 10, **firmware}, clock={"zone": "+08:00"}, older=older)
    assert_all_stored(result, 99 + older["punches"])


@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "-05:00"])
def test_wall_clock_epochs_show_in_the_second_time_field(zone):
    steps = "[{at: 0s, outage: {of: gate, for: 20m}}, {at: 1m, punch: {user: 1}}]"
    firmware = {"epoch": "wall_clock", "real_utc": True}
    assert_all_stored(played(steps, f"zone: {zone}", firmware=firmware, older={"punches": 5}), 1)


def test_without_that_field_a_backlog_that_comes_before_any_fresh_punch_is_shifted():
    steps = "[{at: 0s, outage: {of: gate, for: 20m}}, {at: 1m, punch: {user: 1}}]"
    assert failures(played(steps, firmware={"epoch": "wall_clock"})) == ["no-shift"]


@pytest.mark.parametrize("outage_from", ["0s", "2m"])
def test_more_than_a_page_in_one_second(outage_from):
    steps = f"""
    - {{at: {outage_from}, outage: {{of: gate, for: 5m}}}}
    - {{at: 3m, punch: {{user: 1, count: 1100, users: 1100, every: 0s}}}}
    """
    assert_all_stored(played(steps, "duration: 10m", firmware={"find_offset": "ignored"}), 1100)


def test_a_full_ring_that_moves_before_every_page():
    steps = """
    - {at: 2m, outage: {of: gate, for: 5m}}
    - {at: 3m, punch: {user: 1, count: 60, users: 60}}
    - {at: 6m, fault: {of: gate, do: punch, user: 900, request: doSeekFind, times: 25}}
    """
    terminal = {"capacity": 100, "first_number": 5000, "older": {"punches": 100}, "firmware": {"row_cap": 10}}
    assert_all_stored(played(steps, **terminal), 85)


@pytest.mark.parametrize("fault", ["busy, times: 12", "error, times: 3", "cut, after: 700, request: log, times: 3"])
def test_a_failing_terminal_only_delays(fault):
    steps = (
        f"[{{at: 3m, fault: {{of: gate, do: {fault}}}}}, {{at: 3m, punch: {{user: 1, count: 5, users: 5, every: 0s}}}}]"
    )
    assert_all_stored(played(steps, "duration: 10m"), 5)


@pytest.mark.parametrize("keep", ["screen", "instant"])
def test_old_records_keep_the_zone_that_they_were_made_under(keep):
    steps = f"""
    - {{at: 1m, punch: {{user: 1}}}}
    - {{at: 5m, set_zone: {{zone: Asia/Kathmandu, keep: {keep}}}}}
    - {{at: 8m, punch: {{user: 2}}}}
    - {{at: 10m, restart: connector}}
    - {{at: 11m, command: {{backfill: 48h}}}}
    """
    assert_all_stored(played(steps, clock={"zone": "+08:00"}, older={"punches": 20, "every": "2h"}), 22)


@pytest.mark.parametrize(
    ("zone", "start"),
    [
        ("Europe/Berlin", "2026-10-25 01:30"),
        ("America/St_Johns", "2026-03-08 01:30"),
        ("Australia/Lord_Howe", "2026-10-04 01:30"),
    ],
)
def test_a_change_of_season(zone, start):
    steps = "[{at: 1m, punch: {user: 1, count: 20, users: 20, every: 7m}}, {at: 140m, command: {backfill: 24h}}]"
    top = f"zone: {zone}\nstart: {start}\nduration: 150m"
    assert_all_stored(played(steps, top, older={"punches": 5, "every": "1h"}), 25)


def test_a_wrong_zone_on_ntp_is_converted_through_its_own_repeated_hour():
    steps = "[{at: 1m, punch: {user: 1, count: 20, users: 20, every: 7m}}, {at: 150m, expect: {writes: 0}}]"
    top = "start: 2026-10-25 05:30\nduration: 150m\ndemand: true"
    assert_all_stored(played(steps, top, clock={"zone": "Europe/Berlin", "mode": "ntp"}), 20)


def test_a_zone_is_corrected_when_that_is_allowed():
    steps = "[{at: 5m, punch: {user: 1}}, {at: 6m, expect: {screen_error: 0, time_mode: ntp, clock_sets: 0}}]"
    top = "zone: Europe/Berlin\nstart: 2026-07-01 09:00\nconnector: {correct_zones: true}\ndemand: true"
    assert_all_stored(played(steps, top, clock={"zone": "+08:00", "mode": "ntp"}), 1)


@pytest.mark.parametrize("status", [401, 403])
def test_a_wrong_password_costs_two_logins_in_its_first_hour(status):
    steps = """
    - {at: 2m, wrong_password: {of: gate, for: 55m}}
    - {at: 3m, punch: {user: 1}}
    - {at: 65m, expect: {failed_logins: 2, stored: 1}}
    """
    assert_all_stored(played(steps, "duration: 65m", firmware={"bad_password": status}), 1)


def with_client(terminal, test, **changes):
    async def run(stage):
        config = TerminalConfig(**stage.site()["terminals"][0] | changes)
        client = DahuaClient(config, stage.world.network, 10)
        try:
            await test(client, stage.stations["gate"])
        finally:
            await client.close()

    on_stage(f"terminals: {{gate: {{kind: dahua, {terminal}}}}}", run)


@pytest.mark.parametrize(("pin", "complaint"), [("00" * 32, "not the pinned one"), (None, "certificate verify failed")])
def test_an_unknown_certificate_is_told_nothing(pin, complaint):
    async def check(client, station):
        with pytest.raises(OSError, match=complaint):
            await client.screen()
        assert station.facts.contacts == 0

    with_client("firmware: {https: true}", check, fingerprint=pin)


def test_firmware_that_cannot_page_at_all_is_an_error_and_no_short_log():
    async def check(client, station):
        first_page = await client.seek(0)

        async def seek(offset, count):
            return first_page[:count]

        client.seek = seek
        with pytest.raises(TerminalError, match="does not page"):
            await DahuaLog(client).after(None)

    with_client("firmware: {row_cap: 10}, older: {punches: 15}", check)


async def find(client, **parameters):
    target = cgi.encode_target("recordFinder", "find", {"name": records.LOG_TABLE, **parameters})
    return records.decode_page(await client._get(target))


async def by_offset(client):
    return [row for offset in (0, 1024) for row in await find(client, offset=offset)]


async def with_a_large_count(client):
    return await find(client, StartTime=int(await client.screen()) - 8 * 3600, count=5000)


@pytest.mark.parametrize(
    ("scenario", "read", "check"),
    [
        ("dahua-offset-ignored", by_offset, "no-loss"),
        ("dahua-large-count", with_a_large_count, "no-loss"),
        ("dahua-full-ring", find, "records-sent"),
    ],
)
def test_each_field_report_catches_the_mistake_that_it_tells_of(scenario, read, check, monkeypatch):
    async def after(self, mark):
        return await self._entries((await read(self.client))[-5:]), mark

    monkeypatch.setattr(DahuaReader, "after", after)
    script = select([scenario])[0]
    assert failures(run_script(script, ReferenceTarget(()))) == [check]
