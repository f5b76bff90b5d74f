"""The bundled suite, the proofs, and what makes a run repeatable."""

import json
import os
import subprocess
import sys

import pytest
from freezegun import freeze_time

from punchbench.conformance.fixes import FIXES
from punchbench.conformance.proofs import Outcome, Trial, prove, trials_for
from punchbench.conformance.reverts import all_reverts
from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.reports.model import RunResult
from punchbench.reports.results_json import results_json
from punchbench.scenarios.loader import BUNDLED, bundled_files, select
from punchbench.scenarios.model import Proof
from support import ROOT, cli, result_of

SUITE = select()
INCIDENT = "clock-a-year-ahead"


@pytest.mark.parametrize("script", [each for each in SUITE if each.name != INCIDENT], ids=lambda script: script.name)
def test_the_reference_passes(script):
    result = run_script(script, ReferenceTarget(), strict=True)
    assert (result.verdict, result.reason, [check for check in result.checks if not check.ok]) == ("passed", "", [])


@pytest.mark.parametrize("fix", FIXES)
def test_every_fix_is_proved(fix):
    outcomes = list(prove(trials_for([fix], SUITE), processes=1))
    assert outcomes, "no scenario proves it"
    assert [(outcome.reverted.name, outcome.flaw) for outcome in outcomes if outcome.flaw] == []


def test_no_bundled_file_hides_another_of_the_same_name():
    assert sorted(bundled_files().values()) == sorted(BUNDLED.rglob("*.yaml"))


def test_a_revert_changes_one_thing_in_its_class():
    for subclass in (subclass for subclasses in all_reverts().values() for subclass in subclasses):
        assert len([value for value in vars(subclass).values() if callable(value)]) <= 1, subclass


def test_a_scenario_that_cannot_fail_proves_nothing():
    [script] = select(["same-second/zkteco"])
    green = run_script(script, ReferenceTarget())
    assert Outcome(Trial(script, Proof(fix="same-second", fails="no-loss")), green, green).flaw == (
        "no-loss passes with the fix reverted"
    )


def test_a_scenario_that_fails_even_with_the_fix_proves_nothing():
    [script] = select(["quick-punches/zkteco"])
    red, green = (run_script(script, ReferenceTarget()) for _ in range(2))
    red.check("no-shift").ok = green.check("no-loss").ok = False
    red.verdict = green.verdict = "failed"
    assert Outcome(Trial(script, Proof(fix="same-second", fails="no-shift")), red, green).flaw == (
        "the scenario fails no-loss with the fix present"
    )


def test_the_incident_plays_every_poll_and_passes():
    result = run_script(*select([INCIDENT]), ReferenceTarget())
    assert result.verdict == "passed"
    assert result.polls == 25_920 + 20  # and the settling time
    assert result.fates["stored"] == 168


def test_the_incident_explains_itself_with_the_original_connector(tmp_path):
    ran = cli("run", INCIDENT, "--revert", "original-connector", "--out", tmp_path)
    words = " ".join(ran.stdout.split())
    assert ran.returncode == 1
    assert "The heartbeat stayed green" in words
    assert "The reading position jumped to that stamp" in words
    assert f"Replay: punchbench run {INCIDENT} --revert original-connector" in words
    [scenario] = json.loads((tmp_path / "results.json").read_text())["scenarios"]
    assert {punch["fate"] for punch in scenario["punches"] if punch["made"] > "2026-10-05 11:10"} == {"lost"}


def test_results_do_not_depend_on_the_host(tmp_path):
    names = ["stuck-site-upgrade", "berlin-summer-time-ends", "wiped-while-platform-is-down"]
    for index, (zone, seed) in enumerate([("Pacific/Kiritimati", "1"), ("America/St_Johns", "2")]):
        ran = cli("run", *names, "--out", tmp_path / str(index), env=os.environ | {"TZ": zone, "PYTHONHASHSEED": seed})
        assert ran.returncode == 0, ran.stdout
    first = (tmp_path / "0" / "results.json").read_bytes()
    assert (tmp_path / "1" / "results.json").read_bytes() == first
    with freeze_time("2041-02-28 23:59:58", real_asyncio=True):
        assert results_json(RunResult([run_script(script, ReferenceTarget()) for script in select(names)])) == first


def test_a_rewind_on_a_quiet_terminal_works_twice_in_one_process():
    for _ in range(2):
        result = run_script(*select(["rewind-on-a-quiet-terminal"]), ReferenceTarget(["count-is-not-proof"]))
        assert [punch.stored for punch in result.punches] == [["2026-10-28 09:00:00"]]


@pytest.mark.parametrize(
    ("body", "verdict", "reason"),
    [
        ("", "error", "no punch had to be delivered"),
        ("steps: [{at: 0s, set_clock: {skew: 9d}}, {at: 5m, punch: {user: 1}}]", "error", "no punch had to be"),
        ("all_excused: true\nsteps: [{at: 0s, set_clock: {skew: 9d}}, {at: 5m, punch: {user: 1}}]", "passed", ""),
        ("steps: [{at: 1m, punch: {user: 1}}, {at: 9m, crash: {of: connector, nth: 999}}]", "error", "never happened"),
    ],
)
def test_a_run_that_shows_nothing_is_no_pass(body, verdict, reason):
    result = result_of("terminals: {gate: {kind: zkteco}}\n" + body)
    assert result.verdict == verdict
    assert reason in result.reason


def test_an_installed_wheel_runs_outside_the_checkout(tmp_path):
    """The wheel's own files must be enough; its dependencies are borrowed from this environment."""
    source, site = tmp_path / "source", tmp_path / "site"
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True).splitlines()
    for name in filter(lambda name: (ROOT / name).exists(), listed):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes((ROOT / name).read_bytes())
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, source], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "punchbench"}
    libraries = os.pathsep.join([str(site), *(path for path in sys.path if path.endswith("site-packages"))])
    command = [sys.executable, "-S", site / "bin" / "punchbench", "run", "future-punch", "--out", "out"]
    ran = subprocess.run(command, cwd=tmp_path, env={"PYTHONPATH": libraries}, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    package = site / "punchbench"
    assert [name for name in listed if (package / name.split("/")[0]).is_dir() and not (package / name).exists()] == []
