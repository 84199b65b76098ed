import re

import pytest

from probing.corpus.graph import Graph
from tests.sentence_support import CONLLU, MARKUP
from tests.support import toy_graphs
from tests.treebank.support import conllu

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def relative_clause(label):
    return CONLLU.replace("\tobj\t", f"\t{label}\t")


def upload(page, labels):
    text = "".join(map(relative_clause, labels))
    file = {"name": "mine.conllu", "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator("#list tbody tr")).to_have_count(len(labels))


def close_popover(page):
    page.get_by_role("heading", name="Treebank").click()
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)


def test_a_closed_popover_does_not_bring_back_what_was_cleared(server, open_page):
    page = open_page(f"{server.url}/treebank?bank=upload&sort=corpus")
    upload(page, ["acl"] * 3)
    rows, probe = page.locator("#list tbody tr"), page.get_by_role("button", name=", layer")
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("textbox", name="Id contains").fill("nosuch")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("id=nosuch"))
    close_popover(page)
    page.get_by_role("button", name="Clear the search").click()
    rows.nth(1).click()
    expect(page).to_have_url(re.compile("bank=upload&sort=corpus&row=2$"))
    page.get_by_role("button", name="Filters").click()
    expect(page.get_by_role("textbox", name="Id contains")).to_have_value("")
    close_popover(page)

    probe.click()
    page.get_by_role("slider", name="Layer").press("Home")
    expect(page).to_have_url(re.compile("layer=0"))
    close_popover(page)
    page.go_back()
    expect(probe).not_to_contain_text("layer 0")
    rows.nth(2).click()
    expect(page).to_have_url(re.compile("bank=upload&sort=corpus&row=3$"))


def test_enter_chooses_the_relation_that_was_typed_and_no_other(server, open_page):
    page = open_page(f"{server.url}/treebank?bank=upload")
    upload(page, ["advcl:relcl"] * 3 + ["acl:relcl"] * 2)
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Relations or tags").press_sequentially("acl:relcl")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("with=acl%3Arelcl$"))
    expect(page.locator("#list tbody tr")).to_have_count(2)


def test_an_upload_is_searched_and_opened_by_keyboard_and_its_markup_stays_text(server, open_page):
    marked = MARKUP.split()
    graphs = [*toy_graphs(50), Graph.from_heads(marked, range(len(marked)), id="![id](y)")]
    page = open_page(f"{server.url}/treebank?bank=upload&sort=corpus&layer=4")
    file = {"name": "*a*.conllu", "mimeType": "text/plain", "buffer": conllu(graphs).encode()}
    page.locator("input[type=file]").set_input_files(file)
    rows, words = page.locator("#list tbody tr"), page.locator(".arcs .word .form")
    expect(page.get_by_text("From *a*.conllu: 51 read")).to_be_visible()
    expect(page.locator(".arcs")).to_contain_text("Probe, layer 4")

    page.get_by_role("button", name="bert-base, layer").click()
    page.get_by_role("slider", name="Layer").press("ArrowRight")  # from the link's layer
    expect(page.locator(".arcs")).to_contain_text("Probe, layer 5")
    page.keyboard.press("Escape")
    rows.nth(1).click()
    expect(words).to_have_text(list(graphs[1].words))
    page.keyboard.press("End")
    expect(words).to_have_text(list(graphs[49].words))
    page.keyboard.press("ArrowDown")  # onto the second page
    expect(words).to_have_text(marked)
    expect(rows.locator(".text")).to_have_text([MARKUP])
    expect(page.get_by_text("id ![id](y).")).to_be_visible()
    expect(page).to_have_url(re.compile("row=51"))
    page.go_back()
    expect(words).to_have_text(list(graphs[49].words))

    page.get_by_role("searchbox", name="Words").fill("<s>,")
    page.keyboard.press("Enter")
    expect(rows.locator("mark")).to_have_text(["<s>,"])
    page.get_by_role("button", name="Score 1").click()
    expect(rows).to_contain_text(re.compile(r"\d+%\d+ of \d+"))
    address = page.url
    rows.press("Enter")
    expect(page.get_by_role("heading", name="Is this sentence's tree")).to_be_visible()
    expect(words).to_have_text(marked)
    expect(page.locator(".arcs")).to_contain_text("Gold tree")
    expect(page).to_have_url(re.compile(r"text=.*study=ewt-bert-base&layer=5"))
    page.go_back()
    expect(rows.locator("mark")).to_have_text(["<s>,"])
    assert page.url.removesuffix("&row=51") == address
    expect(page.get_by_test_id("stToast")).to_have_count(0)
