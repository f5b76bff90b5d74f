"""A headless Chromium. A test file imports both fixtures: `from support.browser import browser, page`."""

import pytest

from support import program

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WIDE, NARROW = {"width": 1280, "height": 900}, {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, its event loop keeps any other from starting in this thread."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program("chromium"), args=_QUIET, timeout=120_000)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A wide page. An error in a page's own script fails the test."""
    opened, errors = browser.new_page(viewport=WIDE), []
    opened.set_default_timeout(60_000)
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    opened.close()
    assert not errors


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
