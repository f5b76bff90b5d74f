import json
import shutil
import socket
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.outside import load_target
from support import program, script_of
from support.targets import ONE_PUNCH, judged, write_target

WRONG_PC = ONE_PUNCH + "pc: {skew: -7m, zone: -03:30}\n"
SHORT = """
duration: 30s
settle: 0s
terminals: {gate: {kind: zkteco}}
steps: [{at: 5s, punch: {user: 7}}, {at: 10s, restart: connector}, {at: 20s, punch: {user: 8}}]
"""
BRIEF = """
duration: 2s
settle: 0s
terminals: {gate: {kind: zkteco, history: [{user: 1, time: 2026-10-29 10:00}]}}
steps: [{at: 1s, punch: {user: 7}}]
"""
SHOW_CLOCK = "from datetime import datetime; now = lambda: datetime.now().astimezone().isoformat()\n"
STEPPED = """
for line in sys.stdin:
    poll = json.loads(line)
    time.sleep(0.001)
    print(poll["now"], now(), poll["elapsed"], file=sys.stderr)
    deliver()
    print('{"type": "done"}')
"""
ADMS_SERVER = """
from http.server import BaseHTTPRequestHandler, HTTPServer

class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        rows = [line.split("\\t") for line in body.splitlines()] if "ATTLOG" in self.path else []
        for row in rows:
            print(json.dumps({"user": row[0], "time": row[1]}))
        text = b"GET OPTION FROM: x\\nTimeZone=345\\nRealtime=1\\n" if "options" in self.path else b"OK"
        self.send_response_only(200)
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text)
    do_GET = do_POST = answer

HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


@pytest.fixture(autouse=True)
def _faketime():
    program("faketime")


def told_and_seen(result):
    assert result.verdict == "passed", (result.reason, result.logs)
    lines = [line.split() for line in result.logs["stderr"].splitlines()]
    for told, seen, *_ in lines:
        assert timedelta(seconds=-1) < datetime.fromisoformat(seen) - datetime.fromisoformat(told) < timedelta(0, 31)
        assert seen[-6:] == told[-6:]
    return lines


def test_once_runs_on_the_grid_with_the_clock_and_zone_of_the_pc(tmp_path):
    code = SHOW_CLOCK + "print(os.environ['PUNCHBENCH_NOW'], now(), file=sys.stderr); deliver()"
    lines = told_and_seen(judged(tmp_path, code, scenario=WRONG_PC))
    assert [line[0] for line in lines] == [f"2026-10-29T{at}:00-03:30" for at in ("01:38", "01:48", "01:58", "02:08")]


@pytest.mark.parametrize(("zone", "minutes_behind"), [("+05:45", "-345"), ("-05:00", "300"), ("Europe/Berlin", "-60")])
def test_node_has_the_zone_of_the_pc(tmp_path, zone, minutes_behind):
    command = [program("node"), "-e", "console.error(new Date().getTimezoneOffset()); process.exit(1)"]
    result = judged(tmp_path, keys=f"command: {json.dumps(command)}", scenario=f"{ONE_PUNCH}pc: {{zone: {zone}}}")
    assert set(result.logs["stderr"].split()) == {minutes_behind}


def test_a_stepped_program_follows_a_step_of_the_pc_clock(tmp_path):
    scenario = ONE_PUNCH.replace("}}]", "}}, {at: 6m, set_pc: {skew: -1d}}]")
    lines = told_and_seen(judged(tmp_path, SHOW_CLOCK + STEPPED, "mode: stepped", scenario))
    assert [(line[0][:16], line[2]) for line in lines[:2]] == [
        ("2026-10-29T11:00", "0.0"),
        ("2026-10-28T11:10", "600.0"),
    ]


def test_state_survives_and_the_folder_is_a_fresh_copy(tmp_path):
    code = """
    for path in (state / "runs", Path("runs.log")):
        with path.open("a") as file:
            file.write("x")
    deliver()
    """
    for _ in range(2):
        assert judged(tmp_path, code, "logs: [runs*]").logs.items() >= {"runs": "xxxx", "runs.log": "xxxx"}.items()
    assert not (tmp_path / "target" / "runs.log").exists()


def test_no_poll_runs_while_the_connector_is_stopped(tmp_path):
    scenario = ONE_PUNCH.replace("10m", "30m").replace("}}]", "}}, {at: 6m, outage: {of: connector, for: 20m}}]")
    result = judged(tmp_path, "print(os.environ['PUNCHBENCH_NOW'][11:16], file=sys.stderr); deliver()", "", scenario)
    assert result.logs["stderr"].split() == ["11:00", "11:30", "11:40", "11:50"]


def test_a_daemon_keeps_the_scenario_clock_across_a_restart(tmp_path):
    code = """
    from email.utils import parsedate_to_datetime
    from http.client import HTTPConnection
    from threading import Event

    while True:
        deliver()
        connection = HTTPConnection(site["platform"]["url"].removeprefix("http://"))
        before = time.time()
        connection.request("GET", "/")
        true = parsedate_to_datetime(connection.getresponse().headers["Date"]).timestamp() + 3600
        print(os.getpid(), before - 2 < true < time.time() + 2, file=sys.stderr)
        time.sleep(5)
        Event().wait(5)
    """
    program("cc")
    result = judged(tmp_path, code, "mode: daemon\nspeed: 15\npoll: 20s", SHORT + "pc: {skew: 1h}")
    assert (result.verdict, result.fates["stored"]) == ("passed", 2), (result.reason, result.logs)
    pids, agreements = zip(*map(str.split, result.logs["stderr"].splitlines()), strict=True)
    assert (len(set(pids)), set(agreements)) == (2, {"True"})


def _adms_verdict(folder, port):
    folder.mkdir()
    keys = f"mode: daemon\nspeed: 15\npoll: 10s\nreads: [zkteco_adms]\nlisten: {{zkteco_adms: {port}}}\n"
    scenario = SHORT.replace("zkteco", "zkteco_adms")
    result = judged(folder, ADMS_SERVER, keys + "env: {PORT: '{{ port }}'}", scenario)
    return result.verdict, result.reason


def test_parallel_servers_take_turns_at_a_fixed_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        verdict, reason = _adms_verdict(tmp_path / "blocked", port)
    assert verdict == "error" and f"cannot listen on port {port}" in reason
    with ProcessPoolExecutor(2) as pool:
        assert list(pool.map(_adms_verdict, [tmp_path / "a", tmp_path / "b"], [port] * 2)) == [("passed", "")] * 2


def test_each_terminal_gets_its_own_address_on_a_fixed_port(tmp_path):
    code = """
    for terminal in site["terminals"]:
        for punch in read(terminal | {"port": 4370}):
            print(json.dumps(punch | {"terminal": terminal["host"]}))
    """
    result = judged(tmp_path, code, "ports: {zkteco: 4370}", ONE_PUNCH.replace("zkteco", "zkteco, count: 3"))
    assert (result.verdict, result.fates["stored"]) == ("passed", 3)


def assert_played_in_the_present(result, why):
    assert result.verdict == "passed", (result.reason, result.logs)
    assert any("moved to the present" in note and why in note for note in result.notes)
    old, new = (datetime.fromisoformat(punch.stored[0] + "+05:45") for punch in result.punches)
    assert abs(datetime.now(UTC) - new) < timedelta(minutes=2)
    assert timedelta(minutes=59) < new - old < timedelta(minutes=61)


def test_without_faketime_a_short_scenario_moves_to_the_present(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_played_in_the_present(judged(tmp_path, keys="poll: 2s", scenario=BRIEF), "faketime is not installed")


@pytest.mark.parametrize(
    ("scenario", "why"),
    [(ONE_PUNCH, "tagged `realtime`"), (BRIEF + "pc: {skew: 1m}", "sets the PC's clock")],
    ids=["long", "skewed"],
)
def test_without_faketime_the_rest_is_skipped(tmp_path, monkeypatch, scenario, why):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = judged(tmp_path, scenario=scenario)
    assert result.verdict == "skipped" and "faketime is not installed" in result.reason and why in result.reason


@pytest.mark.parametrize(
    ("code", "keys"), [("deliver()", "clock: told"), (SHOW_CLOCK + STEPPED, "mode: stepped")], ids=["once", "stepped"]
)
def test_a_program_that_is_told_the_time_needs_no_faketime(tmp_path, monkeypatch, code, keys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert judged(tmp_path, code, keys).verdict == "passed"


@pytest.mark.parametrize(
    ("content", "why"),
    [(b"\x7fELF", "statically linked"), (b"\x7fELF/lib64/ld-linux\0\xff Go buildinf:", "a Go program")],
    ids=["static", "go"],
)
def test_a_binary_that_faketime_cannot_reach_is_recognised(tmp_path, content, why):
    (binary := tmp_path / "connector").write_bytes(content)
    binary.chmod(0o755)
    result = judged(tmp_path, keys=f"command: [{binary}]")
    assert result.verdict == "skipped" and why in result.reason


@pytest.mark.parametrize("dropped", ["LD_PRELOAD", "FAKETIME"])
def test_a_wrapper_that_sheds_faketime_gets_no_verdict_on_the_scenario_clock(tmp_path, dropped):
    result = judged(tmp_path, keys=f"command: {json.dumps(['env', '-u', dropped, '{{ python }}', 'main.py'])}")
    assert result.verdict == "error" and "runs without libfaketime" in result.reason


def test_such_a_wrapper_is_played_again_in_the_present(tmp_path):
    command = json.dumps([shutil.which("env"), "-u", "LD_PRELOAD", "{{ python }}", "main.py"])
    result = judged(tmp_path, keys=f"poll: 2s\ncommand: {command}", scenario=BRIEF)
    assert_played_in_the_present(result, "runs without libfaketime")


def test_a_harness_that_falls_behind_gives_no_verdict(tmp_path):
    target = load_target(write_target(tmp_path, "while True: deliver(); time.sleep(60)", "mode: daemon"))
    script = script_of(ONE_PUNCH.replace("5m, punch: {user: 007", "0s, punch: {count: 60, every: 10s, user: 007"))
    result = run_script(script, target, progress=lambda share: time.sleep(1))
    assert result.verdict == "error" and "lower the target's `speed`" in result.reason
