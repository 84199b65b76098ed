"""The Word labels page in Chromium."""

import re


def test_the_curve_is_on_the_first_screen_and_follows_the_label(server, open_page):
    from playwright.sync_api import expect

    page = open_page(f"{server.url}/word_labels")
    answer = page.locator(".st-key-answer")
    expect(answer).to_contain_text("BERT-base, a probe reads the part of speech")
    curves = page.locator(".js-plotly-plot").first
    expect(curves).to_be_in_viewport(ratio=0.95)

    page.get_by_role("combobox", name="Label").click()
    page.get_by_role("option", name="Label: Relation").click()
    expect(answer).to_contain_text("reads the relation")
    expect(page).to_have_url(re.compile("property=deprel"))
    expect(page.get_by_test_id("stException")).to_have_count(0)
