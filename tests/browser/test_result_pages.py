"""A walk through the four result pages in Chromium."""

import re
import shutil

import pandas as pd
import pytest

from probing.folders import studies_folder
from tests.browser.navigation import link_to
from tests.findings.made_studies import full_study

TAG = "<s>*a*$1$"


@pytest.fixture
def study():
    made = full_study(studies_folder() / "made", tags=("JJ", TAG), model="<b>mine", fingerprint="b")
    yield made
    shutil.rmtree(made.folder)


def test_a_walk_through_the_result_pages(study, server, open_page):
    from playwright.sync_api import expect

    page = open_page(f"{server.url}/birds_eye?study=made")
    expect(page.get_by_text("<b>mine scores highest at layer 1: MIG 0.50")).to_be_visible()
    expect(page.locator(".y2tick", has_text="<b>mine")).to_be_visible()
    page.get_by_text("More options").click()
    page.get_by_role("radio", name="As published").click()
    expect(page.locator(".st-key-answer")).to_contain_text("The controls fail")
    expect(page).to_have_url(re.compile("recipe=paper"))
    page.get_by_text("values behind this page").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = pd.read_csv(download.value.path())
    assert set(rows["variant"]) == {"paper"}
    assert (rows["flag"] == "still rising").sum() == 20

    # The study stays chosen from page to page.
    link_to(page, "Worm's Eye").click()
    expect(page.get_by_text(f"JJ is above {TAG}.")).to_be_attached()
    expect(page).to_have_url(re.compile("worms_eye.*study=made"))
    expect(page.locator(".xtick", has_text=TAG)).to_be_visible()
    expect(page.locator("svg .word.marked")).to_have_text("oldJJ")

    link_to(page, "Structural probe").click()
    expect(page.get_by_role("cell", name="<b>mine")).to_be_visible()
    page.get_by_role("radio", name="Arc length").click()
    expect(page.locator(".ytick", has_text="10+ (60)")).to_be_visible()

    link_to(page, "Reliability").click()
    page.get_by_text("Why not probe by accuracy?").click()
    expect(page.get_by_text("corrupting nsubj lowers det by 0.100")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(9)
    expect(page.get_by_test_id("stException")).to_have_count(0)
