import re
from urllib.parse import quote_plus

import pytest

from tests.sentence_support import AMR, MARKUP

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

DEPTH_TICKS = ".st-key-sentence_pictures .tick"
PHONE = {"width": 390, "height": 800}
FOURTEEN_WORDS = "The teacher who moved to Oslo wrote us a letter about the snow ."


def box(page):
    return page.get_by_role("textbox", name="A sentence, CoNLL-U or PENMAN")


def words(page):
    return page.locator(".arcs .word .form")


def open_detail(page, title):
    page.locator(".st-key-sentence_details summary", has_text=title).click()


def test_the_first_screen_holds_the_picture_and_only_three_controls_come_first(server, open_page):
    page = open_page(server.url)
    examples = page.get_by_role("button", name="Examples")
    layer = page.get_by_role("slider", name="Layer", exact=True)
    answer = page.get_by_text("At layer 6 the probe agrees")
    expect(answer).to_contain_text("9 of 9 edges")

    examples.press("Enter")
    page.get_by_role("radio", name="A relative clause").press("Enter")
    expect(words(page)).to_have_text(FOURTEEN_WORDS.split())
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(examples).to_be_focused()
    assert page.locator(".stMain").evaluate("main => main.scrollTop") == 0
    drawn = (page.locator(f".arcs {part}") for part in (".above", ".below", ".depths"))
    for part in (box(page), examples, answer, layer, *drawn):
        expect(part).to_be_in_viewport(ratio=0.99)
    picture = page.locator(".pictures").bounding_box()
    for control in page.locator(".st-key-sentence_controls :is(button, input)").all():
        place = control.bounding_box()
        assert not place or 0 < place["y"] - picture["y"] - picture["height"] < 140
    for _ in range(2):  # The layer's help comes first.
        page.keyboard.press("Tab")
    expect(layer).to_be_focused()

    page.set_viewport_size(PHONE)
    expect(page.locator(".arcs.down")).to_be_visible()
    for part in (box(page), examples, answer, layer, *words(page).all()[:5]):
        expect(part).to_be_in_viewport(ratio=0.99)

    page.get_by_role("radio", name="Meaning").click()
    expect(page.get_by_text("you must give a reference graph")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Negation").click()
    expect(page.locator(".amr .node", has_text="find-01")).to_be_in_viewport()


def test_typing_a_sentence_draws_its_arcs_and_its_depth_plot(server, open_page):
    page = open_page(server.url)
    expect(page.locator(".arcs")).to_be_visible()
    box(page).fill("The cat saw the bird in the garden.")
    # The rerun that ends the model's loading must not take the unsent text away.
    expect(page.get_by_text(re.compile("(Loading|Downloading) BERT"))).to_have_count(0)
    box(page).press("Enter")
    typed = ["The", "cat", "saw", "the", "bird", "in", "the", "garden", "."]
    expect(words(page)).to_have_text(typed)
    expect(page.locator(".above .arc:not(.root)")).to_have_count(8)
    expect(page.locator(".below .arc:not(.root)")).to_have_count(7)
    expect(page.locator(DEPTH_TICKS)).to_have_text(typed)
    page.locator('.bars [data-layer="2"] rect').last.click()
    expect(page.locator(".arcs")).to_contain_text("Probe, layer 2")
    expect(page).to_have_url(f"{server.url}/?text=The+cat+saw+the+bird+in+the+garden.&layer=2")
    page.go_back()
    expect(page.locator(".arcs")).not_to_contain_text("Probe, layer 2")
    page.get_by_role("button", name="Lower tree").click()
    page.get_by_role("menuitem", name="Next-word chain").click()
    expect(page.locator(".arcs")).to_contain_text("Next-word chain baseline")
    open_detail(page, "Geometry")
    probed = page.locator(".planes figure").nth(1)
    expect(probed.locator("text")).to_have_text(typed[:-1])
    point = probed.locator("circle").first
    place = point.get_attribute("cy")
    page.get_by_role("slider", name="Layer of the geometry view").fill("11")
    expect(probed).to_contain_text("layer 11")
    expect(point).not_to_have_attribute("cy", place)
    page.get_by_role("button", name="Play the layers").click()
    expect(probed).to_contain_text(re.compile(r"layer [1-9]The plane"))


def test_the_labelled_probe_puts_labels_on_the_lower_arcs_of_a_new_sentence(server, open_page):
    page = open_page(f"{server.url}/?text=A+heron+caught+the+small+fish.")
    lower = page.locator(".below .arc:not(.root)")
    expect(lower).to_have_count(5)
    expect(lower.locator("text")).to_have_count(0)
    page.get_by_role("radio", name="labelled").click()
    expect(lower.locator("text")).to_have_text(["det", "nsubj", "det", "amod", "obj"])
    expect(page).to_have_url(re.compile("variant=labelled"))
    expect(
        page.get_by_text(re.compile(r"a margin of \+[\d.]+ over its own layer 0"))
    ).to_be_visible()
    open_detail(page, "Why labels can be read")
    expect(page.locator(".textpoint", has_text="caught → heron")).to_be_visible()


def test_hover_and_focus_light_a_words_edges_in_both_trees(server, open_page):
    page = open_page(f"{server.url}/?text=Owls+hunt+at+night.")
    expect(words(page)).to_have_text(["Owls", "hunt", "at", "night", "."])
    page.locator(".arcs .word").nth(3).hover()
    for side in (".above", ".below"):
        expect(page.locator(f"{side} .arc.lit")).to_have_text([re.compile("night")] * 2)
    expect(page.locator(".above .arc").first).to_have_css("opacity", "0.14")
    page.mouse.move(0, 0)
    expect(page.locator(".lit")).to_have_count(0)
    page.locator(".arcs .word").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".arc.lit")).to_have_text([re.compile("night to at")] * 2)


def test_an_unaligned_amr_is_drawn_probed_and_corrected(server, open_page):
    page = open_page(server.url)
    expect(page.locator(".arcs")).to_be_visible()
    box(page).fill(AMR)
    expect(page.get_by_text("Enter to apply")).to_be_visible()
    box(page).press("Control+Enter")
    expect(page.locator(".amr .node")).to_have_count(3)
    expect(page.locator(".amr .edge.reentrant")).to_have_count(1)
    expect(page.locator(".below .arc:not(.root)")).to_have_count(2)
    probed = page.locator(".arcs .word:not([opacity]) .form")  # The others are dimmed.
    expect(probed).to_have_text(["boy", "wants", "sleep"])
    boy = page.locator(".amr .node", has_text="boy")
    boy.hover()
    expect(page.locator(".word.lit")).to_have_text([re.compile("boy")] * 2)
    boy.click()
    page.locator(".amr .word").first.click()
    expect(probed).to_have_text(["The", "wants", "sleep"])
    expect(page.get_by_text("as you corrected it")).to_be_visible()


def test_markup_stays_text(server, open_page):
    page = open_page(f"{server.url}/?text={quote_plus(MARKUP)}")
    expect(words(page).first).to_be_attached()
    assert "".join(words(page).all_text_contents()) == MARKUP.replace(" ", "")
    expect(page.locator('img[src="y"], .arcs b, .arcs s')).to_have_count(0)


def test_a_long_sentence_runs_down_the_page(server, open_page):
    text = (
        "Antidisestablishmentarianism "
        + "and the small grey owl saw a brown mouse there again " * 4
    )
    page = open_page(f"{server.url}/?text={quote_plus(text)}", color_scheme="dark")
    expect(words(page)).to_have_count(45)
    expect(page.locator(".arcs.down")).to_be_visible()
    assert page.locator(".frame").evaluate("frame => frame.scrollWidth <= frame.clientWidth")
    words(page).last.scroll_into_view_if_needed()
    expect(words(page).last).to_be_in_viewport(ratio=0.99)


def test_pasted_brackets_give_both_phrase_trees_and_typed_text_the_probes_alone(server, open_page):
    page, typed = open_page(server.url), ["A", "heron", "caught", "the", "small", "fish"]
    box(page).fill(
        "(S (NP (DT A) (NN heron)) (VP (VBD caught) (NP (DT the) (JJ small) (NN fish))))"
    )
    box(page).press("Enter")
    given, probed = page.locator(".phrases .above"), page.locator(".phrases .below")
    expect(page.locator(".phrases .form")).to_have_text(typed)
    expect(given.locator(".arc.found, .arc.missed")).to_have_count(3)
    expect(probed.locator('.arc.right[data-words="0 1"]')).to_have_count(1)
    expect(page.locator(DEPTH_TICKS)).to_have_text(typed)
    expect(page.get_by_text(re.compile("from part of CRAFT.*biomedical"))).to_be_visible()
    box(page).fill("Owls hunt small mice")
    box(page).press("Enter")
    page.get_by_role("radio", name="Phrases").click()
    expect(page.locator(".phrases .form")).to_have_text(["Owls", "hunt", "small", "mice"])
    expect(page.locator(".phrases .right, .phrases .wrong")).to_have_count(0)
    expect(page).to_have_url(re.compile("structure=constituency"))
