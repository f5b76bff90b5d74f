"""The console in a real browser."""
# ruff: noqa: F811

import json
import re

from playwright.sync_api import expect

from support import cli, serving
from support.browser import NARROW, browser, page, scrolls_sideways  # noqa: F401
from support.console import Control, changed_by, essentials, serving_name

expect.set_options(timeout=60_000)


def press(page, name):
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name=name, exact=True).click()


def test_punch_skew_and_save_then_run_makes_the_same_punches(page, tmp_path):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    with serving_name(tmp_path, "zkteco", "--port", 0, "--zone", "Asia/Kathmandu") as (site, _):
        page.goto(site["control"])
        screen = page.locator(".digits")
        expect(screen).to_have_text(re.compile(r"\d\d:\d\d:\d\d"))
        expect(screen).not_to_have_text(screen.inner_text())
        expect(page.locator("#unused")).to_be_visible()

        press(page, "Punch")
        page.get_by_label("Clock: a skew").fill("2h15m")
        press(page, "Set clock")
        expect(page.locator(".card")).to_contain_text("2 h 15 min fast")
        press(page, "Move forward")
        page.get_by_label("User", exact=True).fill("007")
        page.get_by_label("Direction").select_option("out")
        press(page, "Punch")
        expect(page.locator("#punches tr").first).to_contain_text(re.compile("007 out.*waiting"))
        expect(page.locator("#log tr").first).to_contain_text("007")
        with page.expect_download() as download:
            page.get_by_role("button", name="Save as scenario").click()
        download.value.save_as(tmp_path / "incident.yaml")
        made = Control(site).punches()
        assert not [text for text in complaints if "favicon" not in text]
        assert all(url.removeprefix("blob:").startswith(site["control"]) for url in requests)

    done = cli("run", tmp_path / "incident.yaml", "--out", tmp_path / "out", "-j", 1)
    assert done.returncode == 0, done.stdout + done.stderr
    [result] = json.loads((tmp_path / "out" / "results.json").read_text())["scenarios"]
    assert essentials(result["punches"]) == essentials(made)
    assert [(each["user"], each["made"] == each["screen"], each["fate"]) for each in result["punches"][-2:]] == [
        ("101", True, "stored"),
        ("007", False, "stored"),
    ]


def test_each_control_acts_on_the_chosen_terminal_of_a_large_site(page, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    body = f"""
        title: "{markup}"
        terminals:
          "{markup}": {{kind: zkteco, older: {{punches: 25000}}, users: {{110: "<b>bold</b>"}}}}
          door: {{kind: dahua, count: 300}}
    """
    with serving(tmp_path, body) as site:
        page.goto(site["control"])
        expect(page.locator("#chosen")).to_have_text(markup)
        expect(page.locator("#log tr").first).to_contain_text("110 <b>bold</b>")
        expect(page.locator("#punches-pager")).to_contain_text("1–50 of 25,000")  # noqa: RUF001
        assert page.locator("img").count() == 0 and page.locator("*").count() < 2000
        page.locator("#log-pager").get_by_label("Last page").click()
        expect(page.locator("#log tr").last.locator("td").first).to_have_text("1")

        page.get_by_label("Find a terminal").fill("door-277")
        card = page.locator(".card", has_text="door-277")
        card.click()
        expect(page.locator("#chosen")).to_have_text("door-277")
        page.get_by_label("Zone that it believes").fill("+08:00")
        page.get_by_label("What happens to the screen").select_option("ntp")
        press(page, "Change zone")
        expect(card).to_contain_text(re.compile(r"2 h 15 min fast.*\+08:00, on NTP"))
        press(page, "Reset clock")
        expect(card).to_contain_text("Screen isright")
        press(page, "Punch")
        expect(page.locator("#log")).to_contain_text("punch in")
        press(page, "Wipe log")
        expect(page.locator("#log")).to_have_text("The log is empty.")
        press(page, "Cut link")
        press(page, "Platform down")
        expect(card).to_contain_text("cut off")
        expect(page.locator("#faults")).to_contain_text("platform: outage")
        press(page, "Cut power")
        press(page, "Punch")
        expect(page.locator("#outcome")).to_contain_text("nobody can punch")
        press(page, "Mend now")
        expect(card).to_contain_text("2000-01-01")
        page.get_by_label("Clock: a skew").fill("soon")
        press(page, "Set clock")
        expect(page.locator("#outcome")).to_contain_text("'soon' is not a length of time")

        assert not scrolls_sideways(page)
        page.set_viewport_size(NARROW)
        assert not scrolls_sideways(page)
    expect(page.locator("#offline")).to_contain_text("does not answer")


def test_where_a_token_is_needed_the_printed_address_carries_it(page, tmp_path):
    as_if_exposed = changed_by("from punchbench.frontends.console import gate; gate.is_loopback = lambda host: False")
    with serving_name(tmp_path, "zkteco", "--port", 0, launcher=as_if_exposed) as (site, printed):
        page.goto(site["control"])
        expect(page.locator("#offline")).to_contain_text("needs the token")
        assert page.locator(".card").count() == 0
        page.goto(re.search(r"Console: +(\S+)", printed)[1])
        expect(page.locator("#chosen")).to_have_text("gate")
        press(page, "Punch")
        expect(page.locator("#punches tr").first).to_contain_text("waiting")
