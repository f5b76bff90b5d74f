"""The command, against `punchbench serve`."""

import json
import os
import re
import select
import signal
import socket
import subprocess
import time
from contextlib import suppress

import pytest
import yaml
from click.testing import CliRunner
from zk import ZK

from punchbench.conformance.firmware.baseline import compare
from punchbench.frontends.cli import main
from punchbench.scenarios.profiles import Profile
from punchbench.wire.zkteco.packets import Code
from support import cli, running, serving, terminals_of, wait_for

NO_PASSWORD = os.environ | {"PUNCHBENCH_PASSWORD": ""}
PAST = "older: {punches: 40}"
SITE = f"""
terminals:
  old: {{kind: hikvision, {PAST}, firmware: {{nonce_uses: 3}}}}
  new: {{kind: hikvision, {PAST}, firmware: {{nonce_uses: 3, page_cap: 10, time_format: space_no_offset, https: true}}}}
  gate: {{kind: zkteco, {PAST}, clock: {{skew: 7m}}}}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site"), SITE) as site:
        yield terminals_of(site)


def address_of(terminal):
    return f"{terminal['kind']}://{terminal['host']}:{terminal['port']}"


def probe(terminal, *options, folder):
    environment = os.environ | {"PUNCHBENCH_PASSWORD": terminal["password"]}
    return cli("probe", address_of(terminal), *options, env=environment, cwd=folder, stdin=subprocess.DEVNULL)


def test_from_a_terminal_to_its_twin_and_to_the_next_firmware(site, tmp_path):
    old = probe(site["old"], "--out", "old", folder=tmp_path)
    assert old.returncode == 0, old.stdout + old.stderr
    assert {path.name for path in (tmp_path / "old").iterdir()} == {
        "profile.yaml",
        "report.html",
        "junit.xml",
        "results.json",
    }

    new = probe(site["new"], "--baseline", "old/profile.yaml", "--out", "new", folder=tmp_path)
    assert new.returncode == 1
    for line in ("page_cap: 30 -> 10", "https: false -> true", "record-offsets passed in the baseline, and now fails"):
        assert line in new.stdout
    assert site["new"]["fingerprint"] in new.stdout

    twin = cli("run", "same-second", "--firmware", "new/profile.yaml", "-j", 1, cwd=tmp_path)
    assert twin.returncode == 0, twin.stdout + twin.stderr
    assert re.search("Not measured in new/profile.yaml.*push_part", twin.stdout)

    profile = (tmp_path / "new" / "profile.yaml").read_bytes()
    impostor = probe(site["new"], "--fingerprint", "0" * 64, "--out", "new", folder=tmp_path)
    assert impostor.returncode == 3 and "not the pinned one" in impostor.stdout
    assert (tmp_path / "new" / "profile.yaml").read_bytes() == profile


def screen_error(terminal):
    """Against the host's clock, which the served world keeps pace with."""
    client = ZK(terminal["host"], terminal["port"], ommit_ping=True).connect()
    error = client.get_time().timestamp() - time.time()
    client.disconnect()
    return error


def relay(server, terminal, on_set_time):
    """Passes one connection on, and calls back after each SET_TIME, before the answer is passed back."""
    near, far = server.accept()[0], socket.create_connection((terminal["host"], terminal["port"]))
    with near, far, suppress(ConnectionError):
        while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
            (far if source is near else near).sendall(data)
            if source is near and data[8:10] == Code.SET_TIME.to_bytes(2, "little"):
                on_set_time()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_clock_tests_leaves_the_clock_as_it_was(site, number, tmp_path):
    gate, log, errors = site["gate"], tmp_path / "log", []

    def interrupt():
        errors.append(screen_error(gate))
        process.send_signal(number)
        wait_for(lambda: "Stopping" in log.read_text())

    before = screen_error(gate)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"zkteco://127.0.0.1:{server.getsockname()[1]}"
        with running("probe", address, "--allow-writes", "--out", tmp_path, log=log, env=NO_PASSWORD) as process:
            server.settimeout(60)
            relay(server, gate, interrupt)
            assert process.wait(60) == 3, log.read_text()
    assert errors[0] - before > 100 and abs(screen_error(gate) - before) < 15
    assert re.search(r"passed +MUST +clock-restored", log.read_text())


def test_a_push_terminal_dials_in_and_its_records_are_kept_apart(tmp_path):
    log = tmp_path / "log"
    with running(
        "probe", "push_terminal://127.0.0.1:0", "--allow-writes", "--out", "out", log=log, cwd=tmp_path
    ) as process:
        address = wait_for(lambda: re.search(r"Listening on (\S+)\.", log.read_text()))[1]
        terminal = f"kind: push_terminal, {PAST}, push_to: '{address}', firmware: {{resend: 3s}}"
        with serving(tmp_path, f"terminals: {{gate: {{{terminal}}}}}"):
            assert process.wait(120) == 0, log.read_text()
    records = tmp_path / "out-records.jsonl"
    assert records.stat().st_mode & 0o777 == 0o600
    assert "<UserID>101</UserID>" in json.loads(records.read_text().splitlines()[0])["message"]
    assert yaml.safe_load((tmp_path / "out" / "profile.yaml").read_text())["checks"]["moves-on"] == "passed"


@pytest.mark.parametrize(
    ("arguments", "password", "message"),
    [
        ("127.0.0.1:4370", "", "is not KIND://HOST:PORT"),
        ("zkteko://127.0.0.1:0", "", "did you mean 'zkteco'"),
        ("zkteco://127.0.0.1", "", "is not HOST:PORT"),
        ("dahua://admin:secret@127.0.0.1:0", "", "give the user with --user"),
        ("dahua://127.0.0.1:0", "", "put the terminal's password in PUNCHBENCH_PASSWORD"),
        ("zkteco://127.0.0.1:0", "secret", "a number from 0 to 999999"),
        ("zkteco://127.0.0.1:0 --zone Asia/Katmandoo", "", "unknown zone"),
        ("zkteco://127.0.0.1:0 --wait 0s", "", "no time to wait"),
        ("zkteco://127.0.0.1:0 --baseline push-m50", "", "is a profile for push_terminal, not zkteco"),
        ("zkteco://127.0.0.1:0 --baseline missing.yaml", "", "nor is there such a file"),
        ("zkteco_adms://127.0.0.1:0 --allow-writes", "", "needs --zone"),
        ("hikvision://127.0.0.1:0 --streams", "secret", "needs --allow-writes"),
        ("push_terminal://127.0.0.1:0 --allow-writes --out out --records out/kept", "", "must lie outside --out"),
    ],
)
def test_wrong_usage_is_explained_before_anything_is_sent(arguments, password, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["probe", *arguments.split()], env={"PUNCHBENCH_PASSWORD": password})
    assert (result.exit_code, message in " ".join(result.output.split())) == (2, True), result.output
    assert "secret" not in result.output


def test_a_baseline_passes_over_jitter_and_tells_a_regression_from_a_change():
    checks = {"resends": "passed", "moves-on": "passed", "record-ids": "failed", "no-repeats": "undecided"}
    old = Profile(
        kind="push_terminal", switches={"resend": "60s", "keepalive": "20s"}, unmeasured=["flags"], checks=checks
    )
    checks = {"resends": "failed", "moves-on": "undecided", "record-ids": "passed", "no-repeats": "failed"}
    new = Profile(kind="push_terminal", switches={"resend": "61s", "keepalive": "1m", "flags": True}, checks=checks)
    assert compare(old, old) == ([], [])
    assert compare(old, new) == (
        [
            "flags: not measured -> true",
            "keepalive: 20s -> 1m",
            "moves-on: passed -> undecided",
            "record-ids: failed -> passed",
            "no-repeats: undecided -> failed",
        ],
        ["resends passed in the baseline, and now fails"],
    )
