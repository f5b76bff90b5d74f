"""The `serve` command, as someone at a shell meets it."""

import json
import os
import shlex
import socket
import stat
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from punchbench.frontends.cli import main
from support import PUNCHBENCH, cli, program, running, scenario_text, serving, wait_for
from support.console import Control, changed_by, serving_name

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a Unix shell or limit")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


@unix_only
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("zkteco", ["--password", "4321", "--firmware", "zkteco-k40", "--firmware", "transports=udp"]),
        ("hikvision", ["--password", "it's $ecret 1"]),
        ("dahua", []),
    ],
)
def test_the_printed_line_reads_the_punches(tmp_path, kind, options):
    program("curl")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "no_proxy": "*"}
    with serving_name(tmp_path, kind, "--port", 0, "--zone", "Asia/Kathmandu", *options) as (site, printed):
        line = printed.partition("Read its log")[2].splitlines()[1]
        read = subprocess.run(line, shell=True, capture_output=True, text=True, env=environment, timeout=120)
        first = Control(site).punches()[0]
    assert f"127.0.0.1:{site['terminals'][0]['port']}" in printed
    assert site["terminals"][0]["password"] in printed
    stamp = first["screen"].replace(" ", "T" if kind == "hikvision" else " ")
    if kind == "dahua":
        stamp = str(int(datetime.fromisoformat(f"{stamp}+05:45").timestamp()))
    assert first["user"] in read.stdout and stamp in read.stdout, read


@pytest.mark.parametrize("kind", ["zkteco_adms", "push_terminal"])
def test_a_push_kind_dials_where_it_is_told(tmp_path, listener, kind):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    with serving_name(tmp_path, kind, "--push-to", address) as (site, printed), listener.accept()[0] as dialled:
        [terminal] = site["terminals"]
        assert dialled.recv(16)
        assert Control(site).ask("terminal")["queued"] >= 64
    assert terminal["push_to"] == address and address in printed


def test_a_kind_is_at_the_present_time_with_the_clock_that_was_asked_for(tmp_path):
    options = ["--office", "Asia/Kathmandu", "--zone", "+08:00", "--skew", "-10m", "--port", 0]
    before = int(time.time())
    with serving_name(tmp_path, "zkteco", *options) as (site, printed):
        control = Control(site)
        now = datetime.fromisoformat(control.ask("state")["time"] + "+05:45").astimezone(UTC).timestamp()
        terminal, punches = control.ask("terminal"), control.punches()
    assert before <= now <= time.time() + 1
    assert (terminal["screen_error"], terminal["offset"]) == (-600, "+08:00")
    assert "10 min slow" in printed
    assert len({punch["user"] for punch in punches}) == 8 and len({punch["made"][:10] for punch in punches}) >= 5
    assert all(punch["screen"] < punch["made"] for punch in punches)


@unix_only
def test_a_bundled_name_is_served_and_its_site_file_is_private(tmp_path):
    with serving_name(tmp_path, "clock-a-year-ahead/zkteco") as (site, _):
        assert Control(site).ask("site") == site
    assert stat.S_IMODE((tmp_path / "site.json").stat().st_mode) == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["serve.log", "site.json"]


def test_a_port_in_use_is_named_and_no_stale_site_file_is_left(tmp_path, listener):
    port, ready = listener.getsockname()[1], tmp_path / "site.json"
    ready.write_text("{}")
    (tmp_path / "s.yaml").write_text(scenario_text(f"terminals: {{back-door: {{kind: zkteco, port: {port}}}}}"))
    done = cli("serve", tmp_path / "s.yaml", "--ready-file", ready)
    assert done.returncode == 3
    assert f"'back-door' cannot listen on 127.0.0.1:{port}: that port is in use" in done.stderr
    assert not ready.exists()


@pytest.mark.parametrize("is_free", [True, False])
def test_the_usual_port_is_used_where_it_is_free(tmp_path, listener, is_free):
    usual = listener.getsockname()[1]
    if is_free:
        listener.close()
    change = f"from punchbench.simulators.kinds import simulator_type as t; t('zkteco').usual_port = {usual}"
    with serving_name(tmp_path, "zkteco", launcher=changed_by(change)) as (site, _):
        assert (site["terminals"][0]["port"] == usual) == is_free


@unix_only
def test_an_error_in_the_background_is_shown_and_sets_the_exit_code(tmp_path):
    scenario, steps = tmp_path / "s.yaml", "steps: [{at: 1h, wipe: {}}, {at: 1h, punch: {user: 7}}]"
    scenario.write_text(scenario_text(f"terminals: {{gate: {{kind: zkteco}}}}\n{steps}"))
    broken = changed_by("from punchbench.stage.player import PLAYS; PLAYS['wipe'] = lambda *_: 1 / 0")
    with serving_name(tmp_path, scenario, launcher=broken, exit_code=3) as (site, _):
        control = Control(site)
        assert "ZeroDivisionError" in control.forward("1h")["errors"][0]
        assert "ZeroDivisionError" in (tmp_path / "serve.log").read_text()
        assert len(control.punches()) == 1


@unix_only
def test_the_descriptor_limit_is_raised_or_explained(tmp_path):
    def limited(option):
        return ["sh", "-c", f'ulimit {option} 128; exec "$@"', "sh", *PUNCHBENCH]

    scenario = tmp_path / "fleet.yaml"
    scenario.write_text(scenario_text("terminals: {gate: {kind: zkteco, count: 200}}"))
    refused = subprocess.run([*limited("-n"), "serve", scenario], capture_output=True, text=True, timeout=120)
    assert refused.returncode == 3
    assert "200 terminals need 464 open files, and this system allows a process 128" in refused.stderr
    with serving_name(tmp_path, scenario, launcher=limited("-Sn")) as (site, _):
        assert len(site["terminals"]) == 200


def test_the_site_file_configures_the_reference_connector(tmp_path):
    body = "terminals: {gate: {kind: zkteco, history: [{user: 5, time: 2026-10-20 09:00}]}}"
    with serving(tmp_path, body) as site:
        control = Control(site)
        control.forward("10m")
        control.do(punch={"user": "7"})
        page = control.ask("punches")
        assert (page["platform_used"], page["fates"]) == (False, {"waiting": 1, "excused": 1})

        config = tmp_path / "connector.json"
        config.write_text(json.dumps(site | {"poll": "1s"}))
        with running("connector", config, log=tmp_path / "connector.log"):
            wait_for(lambda: control.ask("terminal")["contacts"] > 3, "the first read")
            control.forward("2s")
            control.do(punch={"user": "8"})
            wait_for(lambda: control.punches()[-1]["fate"] == "stored", "the delivery")
        assert control.ask("punches")["platform_used"]
        assert control.punches()[-1]["stored"] == [control.punches()[-1]["screen"]]
        frames = [frame["text"] for frame in control.ask("wire?limit=1000")["frames"]]
        assert any("records" in text for text in frames) and any(text.startswith("POST /api/") for text in frames)
        assert not any(site["platform"]["secret"] in text for text in frames)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("zkteco --zone Asia/Katmandoo", "did you mean 'Asia/Katmandu'"),
        ("zkteco --skew 10", "--skew: '10' is not a length of time"),
        ("zkteco --skew -90y", "--skew: must lie in the years"),
        ("zkteco --firmware record_sise=8", "--firmware: unknown key 'record_sise'; did you mean 'record_size'"),
        ("zkteco --firmware k41", "--firmware: unknown profile 'k41'"),
        ("zkteco --password abc", "--password: "),
        ("zkteco --host 127.1.2", "does not appear to be an IPv4 or IPv6 address"),
        ("zkteco --speed nan", "must be from 0 to"),
        ("zkteco --push-to 127.0.0.1:9", "--push-to: a zkteco terminal does not push"),
        ("zkteco --ready-file .", "no ordinary file"),
        ("zkteco --kind dahua", "--kind goes with a scenario"),
        ("zktec", "did you mean 'zkteco'"),
        ("push_terminal --port 0", "listens on no port"),
        ("clock-a-year-ahead --skew 1m", "--skew goes with a kind"),
        ("clock-*", "names several scenarios"),
    ],
)
def test_wrong_usage_names_its_cause(arguments, message):
    done = CliRunner().invoke(main, ["serve", *arguments.split()])
    assert done.exit_code == 2 and message in done.output, done.output


@unix_only
@pytest.mark.parametrize("kind", ["zkteco_adms", "push_terminal"])
def test_the_printed_connector_line_takes_a_push_kinds_backlog(tmp_path, listener, kind):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    with serving_name(tmp_path, kind, "--push-to", address, "--speed", 20) as (site, printed):
        control, line = Control(site), printed.partition("reference connector:")[2].splitlines()[1]
        listener.close()
        with running(*shlex.split(line)[1:], log=tmp_path / "connector.log"):
            wait_for(lambda: control.ask("punches")["fates"].get("stored"), "a delivery")
