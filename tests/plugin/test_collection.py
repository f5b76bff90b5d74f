"""Scenarios as tests, in pytest runs of their own."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support import node_modules, program
from support.reports import BROKEN, SET_BACK, lay_out

BOTH = ("--punchbench=steady.yaml", "--punchbench=set-back.yaml")
REVERT = f"--punchbench-revert={BROKEN}"


@pytest.fixture
def run(tmp_path):
    lay_out(tmp_path)

    def run(*arguments):
        """The exit code, the output, and each test's outcome. Other plugins are left out, to save time."""
        command = [sys.executable, "-m", "pytest", "-p", "punchbench", "--junitxml=junit.xml", *arguments]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=240)
        report, outcomes = tmp_path / "junit.xml", {}
        for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
            outcomes[case.get("name")] = next((each.tag for each in case if each.tag != "properties"), "passed")
        return done.returncode, done.stdout + done.stderr, outcomes

    return run


def test_a_run_that_does_not_use_it_imports_nothing_more(run, tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_imports():\n"
        "    assert not {'pydantic', 'aiohttp', 'freezegun', 'yaml', 'click', 'punchbench.stage'} & set(sys.modules)\n"
    )
    assert run()[::2] == (0, {"test_imports": "passed"})


def test_scenarios_run_under_xdist(run, tmp_path):
    (tmp_path / "mine.punchbench.yaml").write_text(SET_BACK)
    code, output, outcomes = run("-p", "xdist", "-n2", *BOTH, REVERT)
    assert (code, outcomes) == (1, {"steady": "passed", "set-back": "failure", "mine.punchbench": "failure"})
    assert "Why: The clock of gate went back" in output
    assert f"Replay: punchbench run set-back.yaml --revert {BROKEN}" in output


def test_tags_are_keywords(run):
    assert run(*BOTH, "-k", "smoke")[::2] == (0, {"steady": "passed"})


def test_skips_alone_do_not_pass(run):
    code, output, outcomes = run(*BOTH, "--punchbench-target=dahua/target.yaml")
    assert (code, outcomes) == (5, {"steady": "skipped", "set-back": "skipped"})
    assert "every scenario was skipped" in output


def test_a_target_that_gives_no_verdict_fails(run):
    code, output, _ = run(BOTH[0], "--punchbench-target=idle/target.yaml")
    assert code == 1
    assert "No verdict" in output


def test_known_failures(run, tmp_path):
    (tmp_path / "known.yaml").write_text("failures: [{scenario: 's*', reason: later}, {scenario: gone, reason: old}]")
    _, output, outcomes = run(*BOTH, REVERT, "--punchbench-known-failures=known.yaml")
    assert outcomes == {"steady": "failure", "set-back": "skipped", "known-failures": "failure"}
    assert "steady passes now" in output
    assert "unknown scenario 'gone'" in output


def test_a_bad_option_is_a_usage_error(run):
    code, output, _ = run(*BOTH, "--punchbench-revert=same-secnod")
    assert code == pytest.ExitCode.USAGE_ERROR
    assert "did you mean 'same-second'" in output


def test_allure_renders_steps_labels_and_attachments(run, tmp_path):
    run("-p", "allure_pytest", "--alluredir=results", *BOTH, REVERT)
    allure = [program("node"), node_modules() / ".bin" / "allure"]
    subprocess.run([*allure, "generate", "results", "--output", "site"], cwd=tmp_path, check=True, timeout=240)
    assert next(tmp_path.glob("site/**/index.html"))
    rendered = [json.loads(path.read_text("utf-8")) for path in tmp_path.glob("site/**/data/test-results/*.json")]
    tests = {test["name"]: test for test in rendered}
    assert {name: test["status"] for name, test in tests.items()} == {
        "steady: One punch": "passed",
        "set-back: A clock is set back": "failed",
    }
    failed = tests["set-back: A clock is set back"]
    assert {"name": "rule", "value": "clock-went-back"} in failed["labels"]
    steps = {step["name"].partition(":")[0]: step for step in failed["steps"] if step["type"] == "step"}
    assert (steps["no-loss"]["status"], steps["no-shift"]["status"]) == ("failed", "passed")
    assert [each["link"]["name"] for each in steps["Play the scenario"]["steps"]] == ["scenario", "wire log"]
    attached = "".join(path.read_text("utf-8") for path in tmp_path.glob("site/**/data/attachments/*"))
    assert "get_time" in attached
    assert "918273" not in attached
