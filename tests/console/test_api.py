"""The control API's answers to good and bad requests."""

import json
from urllib.parse import urlsplit

import pytest
from zk import ZK

from punchbench.frontends.console.gate import Gate, Refused
from support import serving
from support.console import Control

FLEET = """
    terminals:
      busy: {kind: zkteco, older: {punches: 2500}, password: 987654}
      door: {kind: zkteco, count: 30}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("api"), FLEET, "--speed", 0) as site:
        yield site


@pytest.fixture
def control(site):
    return Control(site)


def test_lists_come_a_page_at_a_time(control):
    found = control.ask("terminals?search=DOOR-2&offset=1&limit=2")
    assert (found["total"], [each["name"] for each in found["terminals"]]) == (11, ["door-20", "door-21"])
    log = control.ask("log?terminal=busy&offset=2498")
    assert (log["total"], [each["number"] for each in log["records"]]) == (2500, [2, 1])
    punches = control.ask("punches?terminal=busy&fate=excused&limit=3")
    assert (punches["total"], len(punches["punches"])) == (2500, 3)


def test_an_undelivered_punch_waits_even_after_a_wipe(control):
    control.do(punch={"terminal": "door-1", "user": 7})
    control.forward("1h")
    control.do(wipe={"terminal": "door-1"})
    [punch] = control.ask("punches?terminal=door-1")["punches"]
    assert (punch["user"], punch["fate"], punch["note"]) == ("7", "waiting", "no longer on the terminal")


def test_a_cut_link_is_down_until_its_time_is_up(control):
    control.do(outage={"of": "door-2", "for": "20m"})
    control.forward("19m")
    assert control.ask("terminal?terminal=door-2")["condition"] == "cut off"
    control.forward("1m")
    assert control.ask("terminal?terminal=door-2")["condition"] == "up"


def test_the_wire_log_is_decoded_and_can_be_followed(site, control):
    terminal, last = site["terminals"][0], control.ask("wire")["last"]
    client = ZK(terminal["host"], terminal["port"], timeout=60, password=987654, ommit_ping=True).connect()
    client.read_sizes()
    page = control.ask(f"wire?after={last}&link=busy")
    client.disconnect()
    assert "2500 of 100000 records" in page["frames"][0]["text"] and not page["frames"][0]["inbound"]
    assert [frame["number"] for frame in page["frames"]] == list(range(page["last"], last, -1))
    assert control.ask(f"wire?after={last}&link=door-1")["frames"] == []


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("steps", {"pnch": {}}, 400, "unknown key 'pnch'; did you mean 'punch'"),
        ("steps", {"punch": {"terminal": "bussy", "user": "1"}}, 400, "punch.terminal: unknown terminal 'bussy'"),
        ("steps", {"punch": {"user": "1"}}, 400, "say which terminal"),
        ("steps", {"punch": {"terminal": "door", "user": "1", "count": 999_999}}, 400, "limit of 1,000,000 punches"),
        ("steps", {"punch": {"terminal": "busy", "user": "1", "count": 9, "every": "9y"}}, 400, "past the limit"),
        ("steps", {"expect": {"stored": 1}}, 400, "starts none"),
        ("steps", [], 400, "expected keys and values"),
        ("steps", b"{", 400, "not JSON"),
        ("steps", b"[" * 60_000, 400, "not JSON"),
        ("steps", b" " * 70_000, 413, "64 KiB"),
        ("steps", None, 405, "takes POST"),
        ("time", {"forward": "-1h"}, 400, "forward: must be longer than zero"),
        ("time", {"forward": "90y"}, 400, "past the limit of 800 d"),
        ("time", {"speed": "nan"}, 400, "speed: "),
        ("log?terminal=door", None, 404, "unknown terminal 'door'"),
        ("terminals?limit=5000", None, 400, "limit: must be a whole number from 0 to 1,000"),
        ("punches?fate=lost", None, 400, "unknown fate 'lost'"),
        ("../gate.py", None, 404, "unknown path"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(control, path, body, status, message):
    before = control.ask("state")
    answer = control.call(f"/api/{path}", body)
    assert answer[0] == status and message in json.loads(answer[2])["error"], answer
    assert control.ask("state") == before
    control.do(punch={"terminal": "door-3", "user": "1"})


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "rebound.example:{port}", "Origin": "http://rebound.example:{port}"},
        {"Host": "127.0.0.1.rebound.example:{port}"},
        {"Host": "["},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_origin_can_neither_read_nor_act(control, headers):
    headers = {name: value.format(port=urlsplit(control.url).port) for name, value in headers.items()}
    before = control.ask("state")["steps"]
    assert control.call("/api/site", headers=headers)[0] == 403
    assert control.call("/api/steps", {"wipe": {"terminal": "busy"}}, headers)[0] == 403
    assert control.ask("state")["steps"] == before


def test_its_own_origin_is_answered_under_a_strict_policy(control):
    status, headers, _ = control.call("/", headers={"Host": "localhost:8000", "Origin": "http://localhost:8000"})
    policy = headers["Content-Security-Policy"]
    assert status == 200 and "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "203.0.113.5", "bench.example"])
def test_beyond_loopback_the_api_needs_the_token(host):
    gate, named = Gate.on(host, "open-sesame"), {"Host": "bench.example:8000"}
    gate.admit(named, is_api=False)
    gate.admit(named | {"Authorization": "Bearer open-sesame"}, is_api=True)
    for headers, status in [
        (named, 401),
        ({"Host": "127.0.0.1"}, 401),
        (named | {"Authorization": "Bearer öpen-sesame"}, 401),
        (named | {"Authorization": "Bearer open-sesame", "Origin": "http://elsewhere.example"}, 403),
    ]:
        with pytest.raises(Refused) as refused:
            gate.admit(headers, is_api=True)
        assert refused.value.status == status


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_on_loopback_it_needs_none(host):
    assert Gate.on(host, "open-sesame").token is None
