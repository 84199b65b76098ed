import re
import socket

import pytest

from app import PAGES
from tests.browser.navigation import link_to
from tests.server import running_server

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

# What each page must come to show, beside its title.
SHOWS = {
    "sentence": (".arcs", "Only the examples open"),
    "surprise": (".stage .arcs", "differ most at"),
    "rewire": (".arcs", "Going from tree A to tree B"),
    "lessons": ("svg[aria-label]", "A tree is a table of distances"),
    "treebank": (".js-plotly-plot", "Download"),
    "your_study": ("input[type=file]", "New study"),
}


def test_with_no_network_and_no_model_every_page_opens(open_page, tmp_path):
    with socket.socket() as hub:  # bound and never listening, so it refuses every connection
        hub.bind(("127.0.0.1", 0))
        bare = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "models"),
            "PROBING_DATA": str(tmp_path / "corpora"),
        }
        with running_server(**bare) as server:
            page = open_page(server.url)
            for name, title, *_ in PAGES:
                link_to(page, title).click()
                figure, words = SHOWS.get(name, (".js-plotly-plot", "Download CSV"))
                if name != "sentence":
                    expect(page.get_by_role("heading", level=1)).not_to_contain_text("Is this")
                    expect(page).to_have_url(re.compile(name))
                expect(page.get_by_text(words).first).to_be_attached()
                expect(page.locator(figure).first).to_be_attached()
                expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
                expect(
                    page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
                ).to_have_count(0)
            page.goto(f"{server.url}/?text=Nobody+has+stored+this.")
            expect(page.get_by_role("alert")).to_contain_text(
                "bert-base-uncased is not on this machine"
            )
