import re

import pytest

from tests.server import running_server

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

TELESCOPE = "/?text=The+girl+watched+the+sailor+with+a+telescope."


def test_a_comparison_marks_what_changed_and_links_the_words(server, open_page):
    page = open_page(f"{server.url}/?text=Owls+hunt+at+night.")
    page.get_by_role("button", name="Compare").click()
    page.get_by_role("menuitem", name="With another sentence").click()
    second = page.get_by_role("textbox", name="The second sentence")
    expect(second).to_have_value("Owls hunt at night.")
    second.fill("Old owls hunt at night.")
    second.press("Enter")
    expect(page.locator(".below .arc.changed")).to_have_text([re.compile("owls to Old")])
    page.locator(".arcs .word", has_text="hunt").first.hover()
    expect(page.locator(".word.lit .form")).to_have_text(["hunt", "hunt"])


def test_an_edit_is_made_in_the_picture_and_its_link_outlives_the_server(server, open_page):
    page = open_page(server.url + TELESCOPE + "&layer=7&compare_layer=0")
    page.get_by_text("Correct the tree").click()
    first = page.locator(".edits-tree .frame").first

    def attach(word, head):
        for name in (word, head):
            first.locator(".word", has_text=name).click()

    attach("telescope", "sailor")
    expect(first).to_contain_text("Corrected tree")
    first.locator(".above .arc text", has_text="obl").click()
    first.locator("select").select_option("nmod")
    expect(page).to_have_url(re.compile("heads=8-5-nmod"))
    attach("sailor", "with")
    expect(page.get_by_text("That would make a cycle")).to_be_in_viewport()
    told = [svg.get_attribute("aria-label") for svg in page.locator(".arcs").all()]
    assert "sailor to telescope (nmod" in told[0]
    assert "Probe, layer 7" in told[0]
    with running_server() as restarted:
        again = open_page(page.url.replace(server.url, restarted.url))
        for place, description in enumerate(told):
            expect(again.locator(".arcs").nth(place)).to_have_attribute("aria-label", description)


def test_the_probes_tags_are_shown_and_a_tag_is_corrected_in_the_picture(server, open_page):
    page = open_page(f"{server.url}/?text=Owls+hunt+at+night.")
    page.get_by_role("button", name="Word labels").click()
    page.get_by_role("menuitem", name="Part of speech").click()
    expect(page.locator(".arcs .guess")).to_have_text(["NOUN", "VERB", "ADP", "NOUN", "PUNCT"])
    page.get_by_text("Correct the tree").click()
    picture = page.locator(".edits-tree .frame")
    picture.locator(".tag", has_text="VERB").click()
    picture.get_by_label("Tag of hunt").select_option("NOUN")
    expect(page).to_have_url(re.compile("property=upos&tags=2-NOUN"))
    expect(picture.locator(".guess.differs")).to_have_text(["× VERB"])
    expect(picture).to_contain_text("agrees on 4 of 5 words")
