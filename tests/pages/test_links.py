"""On every page, a link is restored or the page says what could not be."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from streamlit.util import calc_hash

from tests.pages.test_sentence import link, pictures, said
from tests.release.test_urls import PARAMETERS, TREE, TREES, drawn, studies, visit  # noqa: F401
from tests.sentence_support import BARE_AMR, CONLLU

FREE_TEXT = {"text", "compare", "q", "with", "id"}
CHOSEN = [(address, name) for address, name, _ in PARAMETERS if name not in FREE_TEXT]


def reloaded(page):
    return visit("/?" + urlencode(link(page)))


@pytest.mark.parametrize(
    ("address", "name"), CHOSEN, ids=[f"{urlsplit(a).path}?{name}" for a, name in CHOSEN]
)
def test_a_value_that_the_server_lacks_is_named_and_leaves_the_address(address, name):
    page = visit(address, **{name: "nosuch"})
    assert link(page).get(name) != "nosuch"
    if "bank=upload" not in address:  # there, the upload's own run has followed
        assert "nosuch" in said(page.toast)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        *((TREE, name) for name in ("layer", "sentence", "compare_layer", "overlay_layers")),
        (TREE + "&compare_study=untrained", "compare_layer"),
        *(("/treebank?bank=ud-ewt", name) for name in ("layer", "sort", "split")),
        *((page, "lyer") for page in (TREE, "/lessons", "/treebank", "/reliability?study=trees")),
        ("/your_study", "lyer"),
        ("/birds_eye?study=trees", "sentences"),  # it has one sample, and so no choice
    ],
    ids=lambda value: value[:14],
)
def test_a_number_out_of_range_or_an_unknown_parameter_is_named_once(address, name):
    page = visit(address, **{name: "99"})
    assert [f"'{name}=99'" in said([toast]) for toast in page.toast] == [True]
    assert not page.run().toast


def test_a_study_of_another_kind_of_graph_is_not_replaced_in_silence():
    assert "graphs is of another kind" in said(visit(TREE, study="graphs").toast)


def test_a_choice_that_the_visitors_own_click_ends_goes_quietly():
    page = visit("/birds_eye?study=trees&overlay=grown")
    page.selectbox("study").select("grown").run()
    assert (link(page), len(page.toast)) == ({"study": "grown"}, 0)


def test_a_reload_after_an_upload_says_that_the_file_is_gone():
    page = visit(TREE)
    page.file_uploader[0].upload("mine.conllu", "\n\n".join(TREES[:3]).encode()).run()
    second = pictures(page.selectbox[0].set_value(2).run())
    earlier = link(page)
    assert "mine" not in str(earlier)
    page.selectbox[0].set_value(3).run()
    page.query_params = earlier  # as by Back, where the file is still at hand
    assert (pictures(page.run()), len(page.toast)) == (second, 0)
    lost = visit("/?" + urlencode(earlier), study=None)
    assert ["uploaded file" in toast.value for toast in lost.toast] == [True]
    assert link(lost) == {}


def test_a_reload_keeps_the_corrections_to_every_sentence():
    page = visit(TREE, text=CONLLU * 2, heads="1-3-dep")
    first = pictures(page)
    page = reloaded(page.selectbox[0].set_value(2).run())
    assert link(page)["heads_1"] == "1-3-dep"
    assert pictures(page) != first
    assert pictures(page.selectbox[0].set_value(1).run()) == first


def test_a_reload_keeps_the_sentence_that_was_typed_for_an_amr():
    page = visit("/?study=graphs", text=BARE_AMR)
    page.text_input[0].set_value("The boy wants to sleep.").run()
    page.multiselect[0].set_value([3]).run()
    assert len(pictures(page)) == 2
    assert drawn(reloaded(page)) == drawn(page)


def test_a_second_sentence_too_long_for_a_link_is_said_to_be_missing():
    page = visit(TREE, compare=CONLLU)
    page.text_area("sentence_second_text").set_value("# note\n" * 700 + CONLLU).run()
    assert len(pictures(page)) == 2
    assert "too long for a link" in said(reloaded(page).toast)


def opened_in_sentence(page, study):
    """Go from the page to a study's results, and follow their link to the Sentence page."""
    page._page_hash = calc_hash("your_study")
    page.query_params = {"view": "Results", "name": study}
    followed = page.run().get("page_link")[-1].proto
    page._page_hash = followed.page_script_hash
    page.query_params = dict(parse_qsl(followed.query_string))
    assert not followed.disabled
    assert not page.run().exception
    assert (page.selectbox("sentence_study").value, len(page.toast)) == (study, 0)
    return link(page)


def test_a_study_opens_in_sentence_on_the_visitors_text_or_on_an_example_of_its_kind():
    page = visit(TREE, text=CONLLU, heads="1-3-dep", layer="0")
    kept = {"text": CONLLU, "heads": "1-3-dep", "study": "grown"}
    assert opened_in_sentence(page, "grown") == kept
    of_graphs = opened_in_sentence(page, "graphs")
    assert (set(of_graphs), "::snt" in of_graphs["text"]) == ({"text", "study"}, True)
