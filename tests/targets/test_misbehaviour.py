"""Programs that hang, die and talk nonsense."""

import signal

import pytest

from support import program, running, scenario_text, wait_for
from support.targets import ONE_PUNCH, is_alive, judged, write_target

MODES = {"once": "clock: told\n", "stepped": "mode: stepped\n", "daemon": "mode: daemon\npoll: 1s\nspeed: 2\n"}
# One child stays in the process group, and one leaves it and is orphaned.
BREED = """
import signal, subprocess
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen(["sleep", "1000"]).pid
stray = subprocess.run("sleep 1000 >/dev/null & echo $!", shell=True, start_new_session=True, stdout=-1).stdout
with open(os.environ["PIDS"], "a") as file:
    print(os.getpid(), child, int(stray), file=file)
"""


@pytest.fixture
def pids(tmp_path, monkeypatch):
    program("faketime")
    monkeypatch.setenv("PIDS", str(path := tmp_path / "pids"))
    return lambda: path.read_text().split() if path.exists() else []


@pytest.mark.parametrize("mode", MODES)
def test_a_hang_yields_the_last_output_and_leaves_no_process(tmp_path, pids, mode):
    result = judged(tmp_path, BREED + "print('stuck here'); time.sleep(9000)", MODES[mode] + "timeout: 3s")
    assert result.verdict == "error" and "`timeout` of 3s" in result.reason
    assert "stuck here" in result.logs["stdout"]
    assert len(pids()) == 3 and not any(map(is_alive, pids()))


def test_what_a_finished_poll_leaves_running_is_ended(tmp_path, pids):
    assert judged(tmp_path, BREED + "deliver()", MODES["once"]).verdict == "passed"
    assert len(pids()) == 12 and not any(map(is_alive, pids()))


@pytest.mark.parametrize(
    ("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGTERM, 1), (signal.SIGKILL, 1)]
)
def test_an_interrupted_run_leaves_no_process(tmp_path, pids, monkeypatch, number, jobs):
    target = write_target(tmp_path, BREED + "time.sleep(9000)", "timeout: 10m")
    scenarios = [tmp_path / f"{n}.yaml" for n in range(jobs)]
    for path in scenarios:
        path.write_text(scenario_text(ONE_PUNCH))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    arguments = ["run", *scenarios, "--target", target, "-j", jobs]
    heed_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with running(*arguments, log=tmp_path / "log", preexec_fn=heed_sigint) as harness:
        wait_for(lambda: len(pids()) == 3 * jobs, "the target to start")
        harness.send_signal(number)
        assert harness.wait(60) != 0
    wait_for(lambda: not any(map(is_alive, pids())), "the target to end")
    assert "Traceback" not in (tmp_path / "log").read_text()
    assert number == signal.SIGKILL or not list(scratch.iterdir())


@pytest.mark.parametrize("mode", MODES)
def test_a_crash_at_the_start_is_an_error_that_names_the_cause(tmp_path, pids, mode):
    result = judged(tmp_path, "import no_such_module", MODES[mode])
    assert result.verdict == "error" and "No module named 'no_such_module'" in result.reason
    assert "Traceback" in result.logs["stderr"] and not result.fates["lost"]


@pytest.mark.parametrize("mode", ["stepped", "daemon"])
def test_a_later_crash_is_an_error_unless_it_is_to_be_restarted(tmp_path, pids, mode):
    scenario = ONE_PUNCH.replace("10m", "40s").replace("5m", "5s")
    code, keys = (
        "deliver(); time.sleep(0.5); os.abort()",
        f"mode: {mode}\npoll: 20s\n" + "speed: 15\n" * (mode == "daemon"),
    )
    result = judged(tmp_path, code, keys, scenario)
    assert result.verdict == "error" and "exited with 134" in result.reason
    result = judged(tmp_path, code.replace("0.5", "5" if mode == "daemon" else "0"), keys + "restart: true", scenario)
    assert result.verdict == "passed" and "was started again" in result.notes[0]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("pass", "never reached a terminal"),
        ("read(); print('007,2026-10-29 11:05:00')", "nothing that the target sent is a punch"),
        (
            "read(); sys.stdout.buffer.write(bytes(range(256)) * 999 + b' 007')",
            "nothing that the target sent is a punch",
        ),
        ("""deliver(); print('{"user": "7", "ti')""", "is not JSON"),
        ("""deliver(); print('{"user": "7"}')""", "the field 'time': this key is required"),
        ("""deliver(); print('{"user": "7", "time": "noon"}')""", "'noon' does not fit"),
        ("""deliver(); print('{"user": [], "time": "2026-10-29"}')""", "the field 'user'"),
        ("while True: sys.stdout.write('x' * 99999); time.sleep(0.001)", "the target hung"),
    ],
)
def test_nonsense_is_an_error_and_never_a_pass_or_a_loss(tmp_path, code, reason):
    result = judged(tmp_path, code, MODES["once"] + "timeout: 2s" * ("hung" in reason))
    assert result.verdict == "error" and reason in result.reason
    assert len(result.logs.get("stdout", "")) <= 16 << 10


def test_a_program_that_does_not_exist(tmp_path):
    result = judged(tmp_path, keys="clock: told\ncommand: [./no-such-program]")
    assert result.verdict == "error" and "'./no-such-program' was not found" in result.reason


@pytest.mark.parametrize("code", ["read()", "read(); print('0 new punches')"])
def test_reading_but_delivering_nothing_is_a_loss(tmp_path, code):
    result = judged(tmp_path, code, MODES["once"])
    assert (result.verdict, result.punches[0].fate) == ("failed", "lost")


def test_a_poll_that_hangs_on_a_dead_cable_is_killed_and_the_run_goes_on(tmp_path):
    scenario = ONE_PUNCH.replace("10m", "15m").replace("}}]", "}}, {at: 6m, outage: {of: gate, for: 8m, silent: yes}}]")
    result = judged(tmp_path, keys=MODES["once"] + "timeout: 4s", scenario=scenario)
    assert result.verdict == "passed" and "Polls that hung on a fault: 1." in result.notes[0]
