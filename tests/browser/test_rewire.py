import re

import pytest

from app import PAGES
from tests.browser.navigation import link_to

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def were(tree):
    told = tree.locator(".odds").get_attribute("aria-label")
    return float(re.search(r"were: ([\d.]+)% after", told)[1])


def test_re_attaching_a_word_moves_the_chances_and_the_link_restores_them(server, open_page):
    page = open_page(f"{server.url}/rewire")
    page.get_by_role("textbox", name="A sentence").fill(
        "We met the son of the doctors who ___ sick."
    )
    page.keyboard.press("Enter")
    verdict, trees = page.locator(".st-key-answer"), page.locator(".edits-tree")
    expect(verdict).to_contain_text("The trees are alike")
    expect(page.get_by_role("textbox", name="Words to compare")).to_have_value("")
    for side, noun in enumerate(("son", "doctors")):
        for word in ("sick", noun):
            trees.nth(side).locator(".word", has_text=word).click()
        read = re.compile(f"{noun} with sick \\(agrees\\)")
        expect(trees.nth(side).locator(".arcs")).to_have_attribute("aria-label", read)
    expect(verdict).to_contain_text("Going from tree A to tree B")
    expect(trees.last.locator(".word", has_text="doctors")).to_be_focused()
    assert were(trees.last) > were(trees.first) + 5
    expect(page).to_have_url(re.compile(r"a=[^&]*%2C4%2C2&b=[^&]*%2C7%2C2"))
    again = open_page(page.url)
    expect(again.locator(".st-key-answer")).to_have_text(verdict.inner_text())

    again.set_viewport_size({"width": 390, "height": 800})
    first_tree = again.locator(".st-key-rewire_tree_A .arcs.down")
    expect(first_tree.locator(".word").nth(3)).to_be_in_viewport(ratio=0.99)
    again.get_by_text("Over many sentences").evaluate("heading => heading.scrollIntoView()")
    expect(again.get_by_text("Does another tree change the verb?")).to_be_visible()


def test_the_navigation_fits_one_line_and_leads_to_every_page(server, open_page):
    page = open_page(f"{server.url}/rewire")
    for name, title, _, menu in PAGES:
        link = link_to(page, title)
        expect(link).to_be_in_viewport()
        assert link.get_attribute("href").endswith("/" + name * (name != "sentence"))
        if menu:
            page.keyboard.press("Escape")
            expect(link).to_be_hidden()
    page.get_by_role("button", name="Corpus results").press("Enter")
    expect(page.get_by_role("menuitem", name="Word labels")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server.url}/structural_probe")
