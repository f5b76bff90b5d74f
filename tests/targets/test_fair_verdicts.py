"""Wrong connectors that could slip through, and right ones that could be blamed."""

import pytest

from punchbench.conformance.targets.outside import load_target
from punchbench.scenarios.loader import select
from support.targets import ONE_PUNCH, judged, write_target

TOLD = "clock: told\n"
SITS_OUT_A_POLL = """
punches = read()
if "T11:10" not in os.environ["PUNCHBENCH_NOW"]:
    for punch in punches:
        print(json.dumps(punch))
"""
WIPED = """
duration: 20m
settle: 0s
terminals: {gate: {kind: zkteco}}
steps: [{at: 1m, punch: {user: 1}}, %s, {at: 15m, wipe: {}}, {at: 16m, punch: {user: 2}}]
"""


def failed(result):
    return [check.id for check in result.checks if not check.ok]


@pytest.mark.parametrize(
    ("step", "fate"),
    [
        ("{at: 9m, restart: connector}", "lost"),
        ("{at: 6m, outage: {of: gate, for: 1m}}", "lost"),
        ("{at: 10m, outage: {of: gate, for: 1s}}", "excused"),
    ],
)
def test_a_break_between_polls_does_not_excuse_a_wiped_punch(tmp_path, step, fate):
    assert judged(tmp_path, SITS_OUT_A_POLL, TOLD, WIPED % step).punches[0].fate == fate


@pytest.mark.parametrize(
    ("row", "said"),
    [("dict(user=None)", "garbled-ids"), ("dict(user='007', terminal='gat')", "did you mean 'gate'")],
)
def test_a_row_for_nobody_or_for_no_terminal_is_a_phantom(tmp_path, row, said):
    result = judged(tmp_path, f"deliver(); print(json.dumps({row} | dict(time='2026-10-29 11:07:00')))", TOLD)
    assert (result.verdict, failed(result)) == ("failed", ["no-phantom"])
    assert said in str(result.diagnoses)


def test_a_log_line_with_an_empty_user_and_no_time_is_not_a_punch(tmp_path):
    assert judged(tmp_path, "deliver(); print(json.dumps(dict(level='info', user=None)))", TOLD).verdict == "passed"


def test_an_expectation_finds_a_user_whose_zeros_the_terminal_dropped(tmp_path):
    scenario = """
    duration: 11m
    settle: 0s
    terminals: {gate: {kind: zkteco, firmware: {record_size: 16}}}
    steps: [{at: 5m, punch: {user: 007}}, {at: 11m, expect: {user: 007, stored: 1}}]
    """
    result = judged(tmp_path, keys=TOLD, scenario=scenario + "connector: {poll: 10m}")
    assert (result.verdict, result.check("stored").ok) == ("passed", True)


def test_a_scenario_that_falls_between_two_polls_says_so(tmp_path):
    scenario = ONE_PUNCH.replace("}}]", "}}, {at: 6m, set_clock: {skew: -1h}}]")
    assert "before the target's second poll" in judged(tmp_path, keys=TOLD + "poll: 1h", scenario=scenario).notes[0]


def test_a_scenario_about_a_clock_being_set_needs_a_target_that_sets_it(tmp_path):
    target = load_target(write_target(tmp_path, keys=TOLD + "reads: [hikvision]"))
    assert "sets-clocks" in target.lacks(*select(["punches-before-a-set/hikvision"]))


def test_faults_that_pile_up_between_slow_polls_all_get_their_turn(tmp_path):
    faults = "".join(f", {{at: 6m, fault: {{of: gate, do: cut, request: {each}}}}}" for each in ("connect", "log"))
    result = judged(tmp_path, keys=TOLD + "poll: 1h", scenario=ONE_PUNCH.replace("}}]", "}}" + faults + "]"))
    assert result.verdict == "passed", result.reason
