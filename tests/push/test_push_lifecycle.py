import json
import subprocess
import sys

import pytest

from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.connector.listeners.http_listener import Reply
from support import ROOT, result_of, script_of, serving, wait_for

BUNDLED = ROOT / "scenarios" / "bundled" / "push"
FIRMWARE = {"push_terminal": "{}", "zkteco_adms": "{batch_size: 16}"}  # a small batch is cheaper to refuse 4,000 times


async def bare_ok(*_):
    return Reply(200, "OK")


@pytest.mark.parametrize(
    ("name", "kind", "punches"),
    [
        ("push-three-day-outage", "push_terminal", 2000),
        ("push-three-day-outage", "zkteco_adms", 2000),
        ("push-lost-acknowledgements-and-a-wipe", "push_terminal", 12),
        ("push-lost-acknowledgements-and-a-wipe", "zkteco_adms", 12),
    ],
)
def test_each_punch_is_stored_once_and_in_order(name, kind, punches):
    text = (BUNDLED / f"{name}.yaml").read_text().replace("push_terminal, zkteco_adms", kind)
    text = text.replace("kind: push_terminal", f"kind: {kind}, firmware: {FIRMWARE[kind]}")
    history = ReferenceTarget().play(script_of(text), None)
    assert [(row.user, row.time) for row in history.rows] == [(made.user, made.screen) for made in history.punches]
    assert len(history.rows) == punches < history.terminals["gate"].records_sent


@pytest.mark.parametrize(
    ("name", "place", "mistake", "check"),
    [
        ("push-exact-acknowledgement", "wire.push_terminal.messages.encode_acknowledgement", lambda _: b"OK", "queued"),
        (
            "push-repeat-after-acknowledgement",
            "platform_stub.ingest.Ingest.is_resend",
            lambda *_: False,
            "no-duplicate",
        ),
        (
            "adms-half-hour-zone",
            "connector.listeners.adms.encode_options",
            lambda *_: "GET OPTION FROM: 1",
            "clock-right",
        ),
        ("adms-ok-with-count", "connector.listeners.adms.AdmsListener._upload", bare_ok, "records-sent"),
        ("adms-summer-time-ends", "connector.listeners.adms.encode_command", lambda _: "OK", "screen-error"),
    ],
    ids=lambda value: value if isinstance(value, str) and "-" in value else "",
)
def test_a_scenario_catches_the_mistake_that_it_is_about(monkeypatch, name, place, mistake, check):
    monkeypatch.setattr(f"punchbench.{place}", mistake)
    result = result_of((BUNDLED / f"{name}.yaml").read_text())
    assert check in [each.id for each in result.checks if not each.ok]


WIPED_WHILE_DRAINING = """
    duration: 20m
    settle: 0s
    terminals: {gate: {kind: push_terminal, firmware: {record_gap: 10s}}}
    steps:
      - {at: 0s, outage: {of: platform, for: 10m}}
      - {at: 1m, punch: {user: 101, count: 50}}
      - {at: 17m, wipe: {}}
"""


def test_a_wipe_excuses_the_punches_that_still_waited():
    result = result_of(WIPED_WHILE_DRAINING)
    assert (result.verdict, {punch.fate for punch in result.punches}) == ("passed", {"stored", "excused"})


def test_a_wipe_does_not_excuse_a_punch_that_was_acknowledged():
    result = result_of(WIPED_WHILE_DRAINING.replace("17m", "5m"), ["ack-after-accept"])
    assert {punch.fate for punch in result.punches} == {"lost", "excused"}


def test_the_unmodified_django_server_receives_punches(tmp_path):
    def django(action, *more):
        script = ROOT / "examples" / "django-adms" / "server.py"
        return [sys.executable, script, action, tmp_path / "django.db", "Asia/Kathmandu", *more]

    def punches():
        return subprocess.run(django("punches"), capture_output=True, check=True, text=True).stdout.splitlines()

    log = tmp_path / "django.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(django("serve", "127.0.0.1:0"), stdout=subprocess.PIPE, stderr=errors, text=True) as server,
    ):
        try:
            scenario = f"""
                terminals:
                  gate:
                    kind: zkteco_adms
                    serial: PB1
                    firmware: {{ok: strict}}
                    push_to: {server.stdout.readline().split()[-1]}
                    history:
                      - {{user: 007, time: 2026-10-28 09:00, direction: in}}
                      - {{user: 007, time: 2026-10-28 17:30:05, direction: out}}
            """
            with serving(tmp_path, scenario):
                wait_for(lambda: "getrequest" in log.read_text(), "the poll that follows the upload")
        finally:
            server.terminate()
    assert list(map(json.loads, punches())) == [
        {"terminal": "PB1", "user": "007", "time": "2026-10-28 09:00:00"},
        {"terminal": "PB1", "user": "007", "time": "2026-10-28 17:30:05"},
    ]
    assert log.read_text().count("table=ATTLOG") == 1
