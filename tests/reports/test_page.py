# ruff: noqa: F811
"""The HTML report in a browser."""

import pytest

from punchbench.conformance.suite import RULES
from punchbench.reports.files import write_reports
from punchbench.reports.model import RunResult
from support import result_of
from support.browser import NARROW, WIDE, browser, page, scrolls_sideways  # noqa: F401
from support.reports import BROKEN, SET_BACK, STEADY, probe_run, run_saying


@pytest.fixture(scope="module", autouse=True)
def runs():
    """Played before the browser starts, since Playwright's event loop would be in the way."""
    steady = result_of(STEADY)
    return {
        "passing": RunResult([steady, result_of(SET_BACK)], rules=RULES),
        "failing": RunResult([steady, result_of(SET_BACK, [BROKEN])], rules=RULES),
    }


@pytest.fixture
def show(page, tmp_path):
    def show(run):
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        address = write_reports(run, tmp_path)[0].as_uri()
        page.goto(address)
        assert requests == [address]

    return show


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_a_failure_is_explained(page, show, runs):
    show(runs["failing"])
    assert "Failed" in page.inner_text("h1")
    assert page.locator(".matrix tr", has_text="clock-went-back").get_by_role("img", name="failed").is_visible()
    scenario = page.locator(".scenario").first
    assert "The clock of gate went back" in scenario.inner_text()
    assert scenario.locator(".name").all_inner_texts() == ["platform outage", "1 stored", "1 lost"]
    assert "gate: screen (up to 1 h behind)" in scenario.locator(".legend").inner_text()
    assert "gate: watermark" in scenario.locator(".legend").inner_text()
    mark, line = (scenario.locator(each).bounding_box() for each in (".lane.lost path", ".guides .first"))
    assert mark["x"] == pytest.approx(line["x"], abs=8)
    scenario.get_by_text("Wire exchange around the first failure").click()
    assert "get_time" in scenario.locator(".divider + .wire").inner_text()


def test_a_cell_opens_its_scenario(page, show, runs):
    show(runs["passing"])
    assert "Passed" in page.inner_text("h1")
    assert page.locator(".timeline:visible").count() == 0
    page.locator(".matrix tr", has_text="clock-went-back").get_by_role("link").click()
    page.locator(".scenario", has_text="A clock is set back").locator(".timeline").wait_for()


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_nothing_overflows(page, show, runs, size):
    page.set_viewport_size(size)
    for run in (*runs.values(), probe_run(), run_saying("W" * 300)):
        show(run)
        open_everything(page)
        assert not scrolls_sideways(page)


def test_outside_text_stays_text(page, show):
    text = """</title></style></pre></svg>"'><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7 * 7 }}"""
    show(run_saying(text))
    open_everything(page)
    assert page.locator("img, script, [onerror]").count() == 0
    assert text in page.inner_text("h1")
    assert text in page.inner_text("pre")


def test_a_probe_has_checks_with_their_own_exchanges_and_no_matrix(page, show):
    show(probe_run())
    assert page.locator(".matrix, .timeline").count() == 0
    assert "1 undecided" in " ".join(page.inner_text(".totals").split())
    failed = page.locator(".checks > li", has_text="zone-agrees")
    failed.get_by_text("HTTP/1.1 200 OK").click()
    assert "<timeZone>CST-8:00:00</timeZone>" in failed.inner_text()
