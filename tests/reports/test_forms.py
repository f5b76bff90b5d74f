import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from punchbench.conformance.runner import Job, run_job
from punchbench.conformance.suite import RULES
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.reports.evidence import frames_around_failure
from punchbench.reports.junit import junit_xml
from punchbench.reports.model import PunchResult, RunResult, ScenarioResult, Series, WireFrame
from punchbench.reports.page import report_html
from punchbench.reports.page.matrix import matrix_of
from punchbench.reports.page.timeline import Timeline
from punchbench.reports.results_json import results_json
from punchbench.reports.text import scenario_text
from support import result_of, script_of
from support.reports import BROKEN, SET_BACK, STEADY, probe_run, run_saying

YEAR = 365 * 86400


@pytest.fixture(scope="module")
def failure():
    return result_of(SET_BACK, [BROKEN])


@given(st.text(st.characters(exclude_categories=())))
@example("\x00\x1b[2J\ud800\uffff]]><&\"'\r")
@settings(max_examples=40, deadline=None)
def test_every_form_is_valid_whatever_a_target_printed(text):
    run = run_saying(text)
    assert len(ElementTree.fromstring(junit_xml(run)).findall(".//testcase")) == 6
    assert len(json.loads(results_json(run))["scenarios"]) == 5
    assert report_html(run).count(b'<details class="scenario') == 5
    assert "\x1b[2J" not in scenario_text(run.scenarios[0])


def test_junit_tells_the_outcomes_apart():
    suite = ElementTree.fromstring(junit_xml(run_saying("x")))[0]
    assert [case[0].tag for case in suite] == ["failure", "skipped", "error", "skipped", "system-out", "failure"]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["6", "2", "1", "2"]


def test_junit_carries_the_diagnosis_and_the_replay(failure):
    element = ElementTree.fromstring(junit_xml(RunResult([failure]))).find(".//failure")
    assert element.get("message").startswith("no-loss: 1 of 2 punches lost")
    assert "went back" in element.text
    assert f"--revert {BROKEN}" in element.text


def test_results_hold_an_undecided_check_and_no_wire():
    checks = json.loads(results_json(probe_run()))["scenarios"][0]["checks"]
    assert [check["ok"] for check in checks] == [True, False, None]
    assert set(checks[0]) == {"id", "ok", "detail", "level"}


def test_a_cell_leads_to_its_worst_scenario():
    results = [
        ScenarioResult(name, verdict, kinds=[kind], rules=rules)
        for name, verdict, kind, rules in (
            ("a/dahua", "passed", "dahua", ["same-second"]),
            ("a/zkteco", "passed", "zkteco", ["same-second"]),
            ("b", "failed", "zkteco", ["same-second"]),
            ("c", "skipped", "dahua", []),
        )
    ]
    rows = [row for section in matrix_of(RunResult(results, rules=RULES)).values() for row in section]
    cells = {(row.name, kind): entries[0].result.name for row in rows for kind, entries in row.cells.items()}
    assert cells == {("same-second", "dahua"): "a/dahua", ("same-second", "zkteco"): "b", ("c", "dahua"): "c"}


def test_a_rule_whose_check_was_not_made_is_not_credited():
    proofs = "proves: [{fix: same-second, fails: no-loss}, {fix: median-of-five, fails: time-error}]"
    assert run_job(Job(script_of(STEADY + proofs), ReferenceTarget())).rules == ["same-second"]


def test_the_wire_excerpt_surrounds_the_failure_on_its_own_terminal():
    wire = [WireFrame(at, link, True, "") for at in range(200) for link in ("gate", "yard")]
    lost = PunchResult("yard", "1", "", "", [], "lost", at=100)
    before, after = frames_around_failure(ScenarioResult("a", "failed", punches=[lost], wire=wire, first_failure=100))
    assert (before[-1].at, after[0].at) == (99, 100)
    assert {frame.link for frame in before + after} == {"yard"}


def test_half_a_minute_shows_beside_a_year_and_a_brief_spike_survives(failure):
    points = [(at, YEAR if at == 5001 else 30 if at < 9000 else 0) for at in range(10_000)]
    (line,) = Timeline(replace(failure, length=10_000, series=[Series("screen", "gate", points)])).lines()
    year, half_minute, right = sorted({float(y) for y in re.findall(r",([\d.]+)", line.path)})
    assert right - half_minute > 5
    assert half_minute - year > 50
    assert len(line.path) < 200


def test_the_page_stays_small(failure):
    fates = ("stored", "lost", "shifted", "duplicated")
    punches = [replace(failure.punches[0], fate=fates[n % 4], at=n * failure.length / 1e5) for n in range(100_000)]
    assert len(report_html(RunResult([replace(failure, punches=punches)], rules=RULES))) < 80_000
    assert len(report_html(RunResult([failure] * 100, rules=RULES))) < 1_500_000


def test_ordinary_writing_is_left_alone():
    name = "गर्\u200dयो\u00a0श्\u200cरी"
    assert name in scenario_text(ScenarioResult(name, "passed"))
