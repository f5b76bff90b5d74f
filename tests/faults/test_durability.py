"""A few rounds of benchmarks/durability.py, on the real daemons."""

import json
import runpy
import subprocess
import sys

import pytest

from support import ROOT

TRIAL = ROOT / "benchmarks" / "durability.py"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it fills a disk with prlimit")


def test_every_punch_is_stored_once_through_kills_and_full_disks():
    kinds = "zkteco", "hikvision", "dahua", "push_terminal"  # an ADMS terminal waits 30 s after each failure
    command = [sys.executable, TRIAL, "--kills", "6", "--seed", "1", "--kinds", *kinds]
    trial = subprocess.run(command, capture_output=True, text=True)
    assert trial.returncode == 0, trial.stdout + trial.stderr
    outcome = json.loads(trial.stdout)
    assert outcome.pop("punches") > 0
    assert outcome == {
        "kills of the connector": 3,
        "kills of the platform": 3,
        "full disks of the connector": 1,
        "full disks of the platform": 1,
        "lost": 0,
        "duplicated": 0,
        "shifted or invented": 0,
    }


def test_the_tally_notices_each_way_of_going_wrong(monkeypatch):
    monkeypatch.syspath_prepend(TRIAL.parent)
    tally = runpy.run_path(str(TRIAL))["tally"]
    outcome = tally(["kept", "lost", "twice"], ["kept", "twice", "twice", "invented"])
    assert outcome == {"punches": 3, "lost": 1, "duplicated": 1, "shifted or invented": 1}
