"""Whatever was served and done, the saved scenario makes the same punches."""

import json
import socket
import subprocess
from datetime import datetime

import pytest
from zk import ZK

from support import program, running, serving, wait_for
from support.console import Control, essentials, replayed


@pytest.fixture
def silent_server():
    """Somewhere for terminals to dial."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.getsockname()[1]}"


def test_every_kind_after_all_sorts_of_trouble(tmp_path, silent_server):
    kinds = ["zkteco", "zkteco_adms", "hikvision", "dahua", "push_terminal"]
    terminals = ", ".join(f"{kind}: {{kind: {kind}, clock: {{drift: 50m}}}}" for kind in kinds)
    with serving(tmp_path, f"terminals: {{{terminals}}}", "--speed", 7, "--push-to", silent_server) as site:
        control = Control(site)
        for kind in kinds:
            steps = [
                {"set_clock": {"skew": "-2h15m"}},
                {"set_zone": {"zone": "+08:00"}},
                {"set_zone": {"zone": "America/St_Johns", "mode": "ntp"}},
                {"wipe": {}},
                {"set_clock": {"to": "2027-10-29 11:00"}},
                {"power_cut": {"for": "1h"}},
            ]
            for step in steps:
                control.do(punch={"terminal": kind, "user": "007", "count": 2, "every": "0.4s"})
                control.do(**{action: keys | {"terminal": kind} for action, keys in step.items()})
                control.forward("21.3s")
            assert control.do(punch={"terminal": kind, "user": "8"})["turned_away"] == 1
        control.do(outage={"of": "platform", "for": "3d"})
        assert len(control.ask("state")["faults"]) == 6
        assert control.ask("mend", {})["faults"] == []
        control.forward("1m")
        for kind in kinds:
            control.do(punch={"terminal": kind, "user": "9"})
        punches, saved = control.punches(), control.saved()
    assert len(punches) >= 5 * 12 and all(punch["screen"].startswith("2000-") for punch in punches[-5:])
    assert replayed(saved) == essentials(punches)


def test_a_file_with_fleets_workdays_and_a_profile_saved_part_way_at_speed(tmp_path):
    (tmp_path / "mine.yaml").write_text("kind: zkteco\nswitches: {record_size: 16}\n")
    body = """
        title: 'Büro: "गेट" #1'
        zone: Europe/Berlin
        start: 2026-10-24 16:00
        duration: 30d
        connector: {poll: 6h}
        kinds: [zkteco, dahua]
        terminals:
          gate: {kind: zkteco, count: 2, serial: G, firmware: mine.yaml, older: {punches: 3}}
          "yard, east": {}
        workdays: [{terminal: gate, users: [007, 8], days: [sat, sun, thu], days_before: 3}]
        steps:
          - {at: 1m, punch: {terminal: "yard, east", user: 1, count: 40, every: 7s, users: 3}}
          - {at: 90s, power_cut: {terminal: "yard, east", for: 47s}}
          - {at: 2m, expect: {stored: 99}}
          - {at: 2026-10-25 02:30, punch: {terminal: gate, user: 5}}
          - {at: 29d, punch: {terminal: gate, user: 6}}
    """
    with serving(tmp_path, body, "--speed", 3000) as site:
        control = Control(site)
        wait_for(lambda: control.ask("state")["elapsed"] > 400)
        control.ask("time", {"speed": 0, "forward": "2d"})
        punches, saved = control.punches(), control.saved()
    yard = [punch for punch in punches if punch["terminal"] == "yard, east"]
    assert [(each["made"], each["screen"]) for each in yard[4:6]] == [
        ("2026-10-24 16:01:28", "2026-10-24 16:01:28"),
        ("2026-10-24 16:02:17", "2000-01-01 00:00:00"),
    ]
    assert {punch["user"] for punch in punches} == {"1", "2", "3", "5", "7", "8", "101", "102", "103"}
    assert replayed(saved) == essentials(punches)


def test_what_a_client_did_to_the_terminal_is_kept(tmp_path):
    with serving(tmp_path, "terminals: {gate: {kind: zkteco}}") as site:
        control, [terminal] = Control(site), site["terminals"]
        client = ZK(terminal["host"], terminal["port"], timeout=60, ommit_ping=True).connect()
        client.set_time(datetime(2026, 10, 29, 14, 15))
        control.do(punch={"user": "1"})
        client.disable_device()
        assert control.do(punch={"user": "2"})["turned_away"] == 1
        client.enable_device()
        control.do(fault={"of": "gate", "do": "punch", "user": "3", "request": "clock"})
        control.forward("5m")
        client.get_time()
        client.disconnect()
        control.do(punch={"user": "4"})
        punches, saved = control.punches(), control.saved()
    assert [(punch["user"], punch["screen"][11:13]) for punch in punches] == [("1", "14"), ("3", "14"), ("4", "14")]
    assert replayed(saved) == essentials(punches)


def test_a_clock_that_the_connector_put_right_is_wrong_and_right_at_the_same_punches(tmp_path):
    with serving(tmp_path, "terminals: {gate: {kind: hikvision, clock: {zone: +08:00, skew: 10m}}}") as site:
        control = Control(site)
        control.forward("5m")
        control.do(punch={"user": "1"})
        (tmp_path / "connector.json").write_text(json.dumps(site))
        with running("connector", tmp_path / "connector.json", log=tmp_path / "connector.log"):
            wait_for(lambda: abs(control.ask("terminal")["screen_error"]) < 300, "the clock to be set")
        control.do(punch={"user": "2"})
        punches, saved = control.punches(), control.saved()
    wrong, right = (datetime.fromisoformat(each["screen"]) - datetime.fromisoformat(each["made"]) for each in punches)
    assert wrong.total_seconds() == 600 and abs(right.total_seconds()) < 300
    assert replayed(saved) == essentials(punches)


def test_a_summer_time_rule_by_date_that_a_client_gave_is_followed(tmp_path):
    with serving(tmp_path, "terminals: {gate: {kind: dahua}}\nconnector: {poll: 1h}") as site:
        control, [terminal] = Control(site), site["terminals"]
        rule = {"DSTEnable": "true", "DSTStart.Month": 10, "DSTStart.Week": 0, "DSTStart.Day": 30}
        query = "&".join(f"Locales.{key}={value}" for key, value in (rule | {"DSTEnd.Month": 12}).items())
        url = f"http://127.0.0.1:{terminal['port']}/cgi-bin/configManager.cgi?action=setConfig&{query}"
        login = f"admin:{terminal['password']}"
        subprocess.run([program("curl"), "-sf", "--noproxy", "*", "--digest", "-u", login, url], check=True)
        for user in "12":
            control.do(punch={"user": user})
            control.forward("2d")
        punches, saved = control.punches(), control.saved()
    assert [(punch["made"][11:13], punch["screen"][11:13]) for punch in punches] == [("11", "11"), ("11", "12")]
    assert replayed(saved) == essentials(punches)
