"""Chromium against a real server. For one of your own, use `tests.server.running_server`."""

import pytest

from tests.server import find_chromium, running_server

# Generous, since a busy machine may take this long to load the model. Nothing here is timed.
PATIENCE_MS = 120_000


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := find_chromium()):
        pytest.skip("needs a browser: put chromium on the PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        # The headless shell would round each letter's width to a pixel, which desktops do not.
        options = ["--font-render-hinting=none"]
        launched = driver.chromium.launch(executable_path=chromium, args=options)
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def server(browser, scratch_folders):
    """Shared by all tests. It sees the scratch folders, and so any study that a test puts there."""
    with running_server() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """`open_page(url)` gives a tab of a new visitor. Keywords go to Playwright's context."""
    contexts = []

    def open_page(url, **options):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
