"""The Attention page in Chromium."""

import re


def test_the_grid_is_on_the_first_screen_and_follows_the_relation(server, open_page):
    from playwright.sync_api import expect

    page = open_page(f"{server.url}/attention?relation=obj")
    answer = page.locator(".st-key-answer")
    expect(answer).to_contain_text("obj (object)")
    grid = page.locator(".js-plotly-plot").first
    expect(grid.locator(".shapelayer path")).to_have_count(1)
    expect(grid).to_be_in_viewport(ratio=0.95)

    page.get_by_role("combobox", name="Relation").click()
    page.get_by_role("option", name="det (determiner").click()
    expect(answer).to_contain_text("det (determiner")
    expect(page).to_have_url(re.compile("relation=det"))
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("button", name="PDF")).to_have_count(3)
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF").first.click()
    assert download.value.suggested_filename.startswith("heads-det")
    assert download.value.path().read_bytes().startswith(b"%PDF")

    page.set_viewport_size({"width": 390, "height": 780})
    expect(grid.locator(".shapelayer path")).to_be_in_viewport()
    expect(page.get_by_test_id("stException")).to_have_count(0)
