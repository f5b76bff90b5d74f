"""Unmodified public clients against `punchbench serve`."""

import json
import subprocess

import pytest
from hikvisionapi import Client
from pyhik.hikvision import HikCamera
from pyhik.isapi import ISAPIClient

from support import program, serving, terminals_of, wait_for
from support.hikvision import EVENTS, TIME


@pytest.fixture(scope="module")
def terminals(tmp_path_factory):
    scenario = """
        terminals:
          gate: {kind: hikvision, serial: DS1, clock: {zone: +08:00}, older: {punches: 45}}
          secure: {kind: hikvision, firmware: {https: on}}
          settable: {kind: hikvision}
          busy: {kind: hikvision, older: {punches: 8000}}
    """
    with serving(tmp_path_factory.mktemp("hikvision"), scenario) as site:
        yield terminals_of(site)


def origin(terminal):
    return f"{'https' if terminal.get('https') else 'http'}://{terminal['host']}:{terminal['port']}"


def curl_command(terminal, path, *options):
    login = f"{terminal['username']}:{terminal['password']}"
    return [
        program("curl"),
        "-sS",
        "--noproxy",
        "*",
        "-m",
        "60",
        "--digest",
        "-u",
        login,
        *options,
        origin(terminal) + path,
    ]


def curl(terminal, path, *options, body=None):
    upload = () if body is None else ("--data-binary", "@-")
    command = curl_command(terminal, path, *options, *upload)
    return subprocess.run(command, input=body, capture_output=True, text=True, check=True).stdout


def test_curl_pages_through_the_log(terminals):
    rows, outcome = [], "MORE"
    while outcome == "MORE":
        conditions = {"searchID": "1", "searchResultPosition": len(rows), "maxResults": 99, "major": 5, "minor": 0}
        page = json.loads(curl(terminals["gate"], EVENTS, body=json.dumps({"AcsEventCond": conditions})))["AcsEvent"]
        rows, outcome = rows + page["InfoList"], page["responseStatusStrg"]
    assert [row["serialNo"] for row in rows] == list(range(1, 46))
    assert rows[-1]["time"] == "2026-10-29T10:55:00+08:00"


def test_curl_over_https(terminals):
    assert "<timeZone>CST-5:45:00</timeZone>" in curl(terminals["secure"], TIME, "--insecure")


def test_curl_gets_the_devices_answer_to_an_oversized_body(terminals):
    assert "badJsonFormat" in curl(terminals["gate"], EVENTS, body="{}" + " " * (3 << 20))
    assert "<timeMode>" in curl(terminals["gate"], TIME)


def test_curl_gets_a_replay_longer_than_any_buffer(terminals):
    command = curl_command(terminals["busy"], "/ISAPI/Event/notification/alertStream", "-N")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as stream:
        try:
            serials = (int(line.split()[1].rstrip(b",")) for line in stream.stdout if b'"serialNo"' in line)
            assert [next(serials) for _ in range(8000)] == list(range(1, 8001))
        finally:
            stream.kill()


def test_hikvisionapi_reads_and_sets_the_clock(terminals):
    terminal = terminals["settable"]
    client = Client(origin(terminal), terminal["username"], terminal["password"], timeout=60)
    assert client.System.deviceInfo(method="get")["DeviceInfo"]["deviceType"] == "ACS"
    document = "<Time><timeMode>manual</timeMode><localTime>2030-01-01T08:00:00</localTime></Time>"
    assert client.System.time(method="put", data=document)["ResponseStatus"]["statusString"] == "OK"
    assert client.System.time(method="get")["Time"]["localTime"].startswith("2030-01-01T08:0")


def test_pyhik_identifies_the_terminal_and_parses_its_stream(terminals):
    terminal, heard = terminals["gate"], []
    access = terminal["host"], terminal["port"], terminal["username"], terminal["password"]
    assert ISAPIClient(*access).get_device_serial() == "DS1"

    class Listening(HikCamera):
        def process_stream(self, tree, raw=None):
            heard.append(tree.findtext(".//{*}employeeNoString"))
            if len(heard) == 10:
                self.kill_thrd.set()

    camera = Listening(*access)
    assert (camera.get_name, camera.serial_number) == ("Access Controller", "DS1")
    camera.start_stream()
    try:
        wait_for(lambda: len(heard) >= 10, "pyhik to parse the replay")
    finally:
        camera.disconnect()
    assert heard[:10] == [str(user) for user in range(101, 111)]
