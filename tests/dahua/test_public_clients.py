"""Clients that others wrote, unmodified, against `punchbench serve`."""

import subprocess
from datetime import UTC, datetime

import pytest
from amcrest import AmcrestCamera
from pydahua import DahuaAPI

from support import program, serving, terminals_of

SITE = """
terminals:
  gate: {kind: dahua, serial: 7A0B1C2PAJ00001, older: {punches: 1500, every: 1m}}
  spare: {kind: dahua, users: {108: Asha Rai}}
  secure: {kind: dahua, firmware: dahua-asi6213s}
steps:
  - {at: 1s, punch: {terminal: spare, user: 108, method: face, count: 3000, every: 0.5s}}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("dahua"), SITE) as site:
        yield terminals_of(site)


def url(terminal):
    return f"{'https' if terminal.get('https') else 'http'}://{terminal['host']}:{terminal['port']}"


def curl(terminal, call, *options):
    command = [program("curl"), "-sSg", "--digest", "-u", f"admin:{terminal['password']}", *options]
    return subprocess.run([*command, f"{url(terminal)}/cgi-bin/{call}"], capture_output=True, timeout=60)


def camera(terminal):
    return AmcrestCamera(
        terminal["host"], terminal["port"], "admin", terminal["password"], timeout_protocol=(60, 60)
    ).camera


def test_curl(site):
    assert curl(site["gate"], "magicBox.cgi?action=getSerialNo").stdout == b"sn=7A0B1C2PAJ00001\r\n"


def test_curl_over_https_must_be_told_to_trust_the_certificate(site):
    assert curl(site["secure"], "magicBox.cgi?action=getVendor").returncode == 60
    assert curl(site["secure"], "magicBox.cgi?action=getVendor", "-k").stdout == b"vendor=Dahua\r\n"


def test_pydahua_gets_the_oldest_1024_of_1500(site):
    api = DahuaAPI(url(site["gate"]), "admin", site["gate"]["password"])
    log = api.get_control_card_rec()
    assert [record["rec_no"] for record in log["records"]] == [str(number) for number in range(1, 1025)]
    assert None not in log["records"][0]  # its name for a field that it does not know
    last_ten = api.get_control_card_rec(start_time=datetime(2026, 10, 29, 5, 5, tzinfo=UTC))
    assert last_ten["found"] == "10"


def test_pydahua_sets_the_clock_and_enrols(site):
    api = DahuaAPI(url(site["gate"]), "admin", site["gate"]["password"])
    assert api.set_system_time("2027-01-05", "08:00:00")["result"] == "OK"
    assert api.get_system_time()["result"].startswith("2027-01-05 08:0")
    assert api.enroll_new_user("Mira Thapa", "AB12", "007", doors=[0])["RecNo"] == "11"


def test_amcrest_reads_identity_and_sets_the_clock(site):
    spare = camera(site["spare"])
    assert (spare.device_type, spare.serial_number) == ("DHI-ASI7213Y-V3", site["spare"]["serial"])
    assert spare.software_information[0] == "1.000.0000014.0.R"
    spare.current_time = datetime(2027, 1, 5, 8)
    assert spare.current_time.date().isoformat() == "2027-01-05"


def test_amcrest_follows_the_event_stream(site):
    events = camera(site["spare"]).event_actions("AccessControl")
    for _ in range(2):
        code, event = next(events)
        assert (code, event["data"]["UserID"], event["data"]["CardName"]) == ("AccessControl", "108", "Asha Rai")
    events.close()
