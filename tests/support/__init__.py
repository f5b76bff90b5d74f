"""What several test files need."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.scenarios.loader import scripts_from
from punchbench.scenarios.yaml_file import YamlFile
from punchbench.stage.stage import Stage
from punchbench.stage.worlds import run_virtual

ROOT = Path(__file__).parents[2]
PUNCHBENCH = [sys.executable, "-m", "punchbench.frontends.cli"]
_OFFICE = {"zone": "Asia/Kathmandu", "start": "2026-10-29 11:00", "duration": "1h"}


def scenario_text(body):
    """Adds the usual office to a scenario that leaves it out."""
    body = textwrap.dedent(body)
    return "".join(f"{key}: {value}\n" for key, value in _OFFICE.items() if f"\n{key}:" not in f"\n{body}") + body


def script_of(body):
    return scripts_from(YamlFile("test.yaml", scenario_text(body).encode()), "test")[0]


def result_of(body, reverted=()):
    """Plays a scenario against the reference connector."""
    return run_script(script_of(body), ReferenceTarget(reverted))


def on_stage(body, test):
    """Awaits `test(stage)` in the virtual world, with the terminals and the platform listening and no connector."""
    script = script_of(body)

    async def main(world):
        stage = Stage(script, world)
        try:
            await stage.open_terminals()
            await stage.platform.start()
            return await test(stage)
        finally:
            await stage.close()

    return run_virtual(script.start, main)


def punch_at(station, now, user, **details):
    """Makes a record at the terminal. `details` are its other fields."""
    station.write(replace(station.terminal.new_record(), user=user, **details), now)


def cli(*arguments, timeout=180, **options):
    return subprocess.run(
        [*PUNCHBENCH, *map(str, arguments)], capture_output=True, text=True, timeout=timeout, **options
    )


def wait_for(condition, what="the condition", timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


@contextmanager
def running(*arguments, log, **options):
    """A punchbench daemon whose output goes to the file `log`."""
    with open(log, "ab") as output:
        process = subprocess.Popen([*PUNCHBENCH, *map(str, arguments)], stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        finally:
            process.kill()


@contextmanager
def serving(folder, body, *options):
    """Runs `punchbench serve` on a scenario, and yields its site file."""
    scenario, ready, log = folder / "served.yaml", folder / "site.json", folder / "serve.log"
    scenario.write_text(scenario_text(body))
    ready.unlink(missing_ok=True)
    with running("serve", scenario, "--ready-file", ready, *options, log=log) as process:
        wait_for(lambda: ready.exists() or process.poll() is not None, "serve to start")
        assert ready.exists(), log.read_text()
        yield json.loads(ready.read_text())
    assert "Traceback" not in log.read_text(), log.read_text()


def terminals_of(site):
    return {terminal["name"]: terminal for terminal in site["terminals"]}


def program(name):
    """The path of an outside program. Without it the test is skipped, or under CI fails."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def node_modules():
    """The folder of the Node packages that tests drive, installed on first use."""
    folder = ROOT / "tests" / "node"
    if not (folder / "node_modules").exists():
        staging = folder / f"staging-{os.getpid()}"  # several test processes may get here at once
        staging.mkdir()
        try:
            shutil.copy(folder / "package.json", staging)
            subprocess.run(
                [program("npm"), "install", "--no-audit", "--no-fund"], cwd=staging, check=True, capture_output=True
            )
            if not (folder / "node_modules").exists():
                (staging / "node_modules").rename(folder / "node_modules")
        except OSError:
            assert (folder / "node_modules").exists()
        finally:
            shutil.rmtree(staging)
    return folder / "node_modules"
