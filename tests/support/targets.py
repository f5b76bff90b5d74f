"""Small outside programs, and ways to judge them."""

import os
import textwrap

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.outside import load_target
from punchbench.scenarios.loader import select

from . import ROOT, script_of

PRELUDE = """
import json, os, sys, time
from pathlib import Path

site = json.loads(Path(os.environ["PUNCHBENCH_SITE"]).read_text())
state = Path(os.environ["PUNCHBENCH_STATE"])

def read(terminal=site["terminals"][0]):
    from zk import ZK

    device = ZK(terminal["host"], terminal["port"], ommit_ping=True).connect()
    records = device.get_attendance()
    device.disconnect()
    return [{"terminal": terminal["name"], "user": each.user_id, "time": str(each.timestamp)} for each in records]

def deliver():
    for punch in read():
        print(json.dumps(punch))
"""

ONE_PUNCH = """
duration: 10m
settle: 0s
terminals: {gate: {kind: zkteco}}
steps: [{at: 5m, punch: {user: 007}}]
"""
_USUAL_KEYS = {"name": "test", "command": '["{{ python }}", main.py]', "reads": "[zkteco]", "poll": "10m"}


def write_target(folder, code="deliver()", keys=""):
    """`code` becomes main.py, and `keys` are added to the target file."""
    folder, keys = folder / "target", textwrap.dedent(keys)
    folder.mkdir(exist_ok=True)
    usual = "".join(f"{key}: {value}\n" for key, value in _USUAL_KEYS.items() if f"\n{key}:" not in f"\n{keys}")
    (folder / "main.py").write_text(PRELUDE + textwrap.dedent(code))
    (folder / "target.yaml").write_text(usual + keys)
    return folder / "target.yaml"


def _run(script, target):
    # A busy machine can leave a sped-up run without a verdict, which is no fault of what is tested.
    for _ in range(3):
        result = run_script(script, target)
        if "the harness fell" not in result.reason:
            break
    return result


def judged(folder, code="deliver()", keys="", scenario=ONE_PUNCH):
    return _run(script_of(scenario), load_target(write_target(folder, code, keys)))


def example_on(example, name):
    """Plays a bundled scenario against one of the examples."""
    (script,) = select([name])
    return _run(script, load_target(ROOT / "examples" / example / "target.yaml"))


def is_alive(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True
