"""What `punchbench run` says, and how it exits. PUNCHBENCH_UPDATE_SNAPSHOTS=1 rewrites the snapshots."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from punchbench.frontends.cli import main
from support.reports import BROKEN, STEADY, lay_out

SNAPSHOTS = Path(__file__).parent / "snapshots"
FAILING = f"steady.yaml set-back.yaml --revert {BROKEN}"
KNOWN = "--known-failures known.yaml"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    lay_out(tmp_path)
    (tmp_path / "old.yaml").write_text("kind: zkteco\nswitches: {record_size: 16}\nunmeasured: [time_last]\n")
    monkeypatch.chdir(tmp_path)


def run(arguments):
    return CliRunner().invoke(main, ["run", "-j1", *shlex.split(arguments)], catch_exceptions=False)


def assert_snapshot(name, *commands):
    transcript = ""
    for arguments in commands:
        outcome = run(arguments)
        said = re.sub(r"Playing: \d+%\n", "", re.sub(r" in [\d.]+ s$", " in N s", outcome.output, flags=re.M))
        transcript += f"$ punchbench run {arguments}\n{said}[exit {outcome.exit_code}]\n\n"
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("PUNCHBENCH_UPDATE_SNAPSHOTS"):
        path.write_text(transcript)
    assert transcript == path.read_text()


def list_failures(*entries):
    Path("known.yaml").write_text("failures:\n" + "".join(f"  - {{{entry}}}\n" for entry in entries))


def test_a_pass_and_a_failure():
    assert_snapshot("verdicts", "steady.yaml", f"{FAILING} --out out")


def test_skips_never_pass_alone_and_can_be_required():
    target = "steady.yaml set-back.yaml --target dahua/target.yaml"
    assert_snapshot("skips", target, f"{target} --require clock")


def test_a_firmware_twin():
    Path("own.yaml").write_text(STEADY.replace("kind: zkteco", "kind: zkteco, firmware: {record_size: 40}"))
    assert_snapshot("firmware", f"{FAILING} own.yaml --firmware old.yaml")


def test_usage_errors_come_before_any_scenario_is_played():
    Path("taken/results.json").mkdir(parents=True)
    Path("other.yaml").write_text("kind: dahua\n")
    list_failures("scenario: steady")
    assert_snapshot(
        "usage",
        f"steady.yaml --target dahua/target.yaml --revert {BROKEN}",
        "steady.yaml --kind dahua",
        "steady.yaml set-back.yaml --tag smoke --tag clcok",
        "steady.yaml set-back.yaml --tag smoke --require clock",
        "steady.yaml --firmware other.yaml",
        "steady.yaml --firmware old.yaml --kind dahua",
        "steady.yaml --out steady.yaml/out",
        "steady.yaml --out taken",
        "steady.yaml --write-known-failures",
        "steady.yaml --known-failures missing.yaml",
        f"steady.yaml {KNOWN}",
    )


def test_known_failures_cannot_go_stale():
    list_failures("scenario: set-*, reason: ticket 12")
    assert_snapshot("known-accepted", f"{FAILING} {KNOWN}", f"set-back.yaml {KNOWN}")
    list_failures("scenario: set-back, reason: ticket 12, checks: [no-shift]")
    assert_snapshot("known-other-check", f"{FAILING} {KNOWN}")


def test_a_pattern_must_match_some_scenario_though_not_a_selected_one():
    list_failures("scenario: clock-a-year-ahead, reason: bundled", "scenario: set-back, reason: left out by the tag")
    assert run(f"{FAILING} --tag smoke {KNOWN}").exit_code == 0
    list_failures("scenario: staedy, reason: a slip")
    outcome = run(f"steady.yaml {KNOWN}")
    assert outcome.exit_code == 1
    assert "known.yaml: unknown scenario 'staedy'; did you mean 'steady'?" in outcome.output


def test_a_listing_excuses_neither_an_error_nor_a_required_skip():
    list_failures("scenario: '*', reason: everything")
    assert run(f"steady.yaml --target idle/target.yaml {KNOWN}").exit_code == 3
    assert run(f"steady.yaml --target dahua/target.yaml --require smoke {KNOWN}").exit_code == 1


def test_the_written_file_accepts_the_same_run():
    assert run(f"{FAILING} {KNOWN} --write-known-failures").exit_code == 0
    assert "scenario: set-back" in Path("known.yaml").read_text()
    assert run(f"{FAILING} {KNOWN}").exit_code == 0
    assert run(f"set-back.yaml {KNOWN} --write-known-failures").exit_code == 0
    assert run(f"{FAILING} {KNOWN}").exit_code == 1


def test_rewriting_keeps_reasons_and_entries_that_were_not_played():
    list_failures("scenario: 's*', reason: ticket 12", "scenario: clock-a-year-ahead, reason: ticket 7")
    assert run(f"{FAILING} {KNOWN} --write-known-failures").exit_code == 0
    written = Path("known.yaml").read_text()
    assert re.findall(r"(?:scenario|reason): ([\w -]+)", written) == [
        *("clock-a-year-ahead", "ticket 7"),
        *("set-back", "ticket 12"),
    ]


def test_results_are_the_same_from_spawned_processes():
    run(f"{FAILING} --out one")
    program = "import multiprocessing as m; m.set_start_method('spawn'); import punchbench.frontends.cli as c; c.main()"
    spawned = subprocess.run([sys.executable, "-c", program, "run", *FAILING.split(), "-j2", "--out=two"], timeout=180)
    assert spawned.returncode == 1
    assert Path("two/results.json").read_bytes() == Path("one/results.json").read_bytes()
    steady = json.loads(Path("one/results.json").read_text())["scenarios"][0]
    assert (steady["name"], steady["verdict"], steady["punches"][0]["stored"]) == (
        "steady",
        "passed",
        ["2026-10-29 11:05:00"],
    )


def test_no_report_shows_a_password():
    run(f"{FAILING} --out out")
    assert [path.name for path in sorted(Path("out").iterdir()) if "918273" not in path.read_text("utf-8")] == [
        "junit.xml",
        "report.html",
        "results.json",
    ]
