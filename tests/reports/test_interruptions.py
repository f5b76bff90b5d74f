"""A run that is cut short ends its targets, and never passes."""

import os
import signal
import sys

import pytest

from support import running, wait_for
from support.reports import lay_out

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks at processes through /proc")

SLOW = """
import os, pathlib, sys, time
pathlib.Path(sys.argv[1], str(os.getpid())).touch()
time.sleep(0.2)
"""


def children(pid):
    with open(f"/proc/{pid}/task/{pid}/children") as listed:
        return list(map(int, listed.read().split()))


@pytest.fixture
def start(tmp_path):
    """Starts a run that would take minutes, and gives the folder in which its target notes each process id."""
    lay_out(tmp_path)
    pids, target = tmp_path / "pids", tmp_path / "slow" / "target.yaml"
    pids.mkdir()
    target.parent.mkdir()
    target.with_name("slow.py").write_text(SLOW)
    target.write_text(f"name: slow\ncommand: ['{{{{ python }}}}', slow.py, '{pids}']\nreads: [zkteco]\npoll: 5s\n")
    arguments = ("run", "steady.yaml", "set-back.yaml", "--target", target)
    return lambda jobs: running(*arguments, "-j", jobs, log=tmp_path / "log", cwd=tmp_path), pids


@pytest.mark.parametrize("jobs", [1, 2])
def test_sigterm_ends_the_run_and_its_targets(start, jobs, tmp_path):
    run, pids = start
    with run(jobs) as process:
        wait_for(lambda: any(pids.iterdir()), "the target to start")
        process.terminate()
        assert process.wait(60) == 3
    assert "interrupted" in (tmp_path / "log").read_text()
    assert not [pid for pid in pids.iterdir() if os.path.exists(f"/proc/{pid.name}")]


def test_a_killed_worker_gives_no_verdict(start, tmp_path):
    run, pids = start
    with run(2) as process:
        wait_for(lambda: any(pids.iterdir()), "the target to start")
        os.kill(children(process.pid)[-1], signal.SIGKILL)
        assert process.wait(60) == 3
    assert "one of the harness's processes was killed" in (tmp_path / "log").read_text()
