"""The top of the Surprise page, without a browser or a model."""

import json
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.surprise import live
from probing.sentence.surprise_examples import NEGATION, example_results
from tests.pages.support import assert_defaults_are_values


@pytest.fixture(autouse=True)
def asked_for(monkeypatch):
    """The models that the page wanted, with its reasons. None is given."""
    asked = []
    monkeypatch.setattr(live, "model_is_ready", lambda card, _, why: asked.append((card.name, why)))
    return asked


def visit(**link):
    script = "from pages.widgets.surprise.live import show_live\nshow_live()"
    page = AppTest.from_string(script, default_timeout=120)
    page.query_params.update(link)
    assert not page.run().exception
    return page


def submit(page, first, second):
    page.text_input("a").input(first)
    page.text_input("b").input(second)
    assert not next(each for each in page.button if each.label == "Show").click().run().exception


def said(elements):
    return " ".join(each.value for each in elements).replace("\\", "")


def link_of(page):
    return {name: "".join(value) for name, value in page.query_params.items()}


def test_it_opens_on_the_garden_path_with_no_model_and_the_address_restores_a_view(asked_for):
    page = visit()
    assert "differ most at “changed”" in said(page.markdown) and not page.query_params
    assert "pseudo-surprisal" in said(page.caption) and "whole sentences" in said(page.caption)
    [player] = page.get("bidi_component")
    data = json.loads(player.proto.json)
    assert data["frames"][data["start"]]["label"] == "changed"
    page.button("surprise_other").click().run()
    submit(page, *NEGATION.texts)
    assert link_of(page) == {"study": "ewt-gpt2", "a": NEGATION.texts[0], "b": NEGATION.texts[1]}
    again = visit(**link_of(page))
    assert said(again.markdown) == said(page.markdown) and "GPT-2 prefers B" in said(page.markdown)
    assert "vectors cannot change" in said(again.caption)
    assert_defaults_are_values(again)
    submit(page, NEGATION.texts[0], "")
    assert "most surprised by" in said(visit(**link_of(page)).markdown)
    assert not asked_for


@pytest.mark.parametrize(
    ("first", "keeps_second"),
    [("The old man the boats.", False), ("While the band sang the song changed key.", True)],
)
def test_a_sentence_of_ones_own_is_not_compared_with_half_an_example(first, keeps_second):
    page = visit()
    leftover = page.text_input("b").value
    submit(page, first, leftover)
    assert page.text_input("b").value == (leftover if keeps_second else "")
    assert link_of(page) == ({"a": first, "b": leftover} if keeps_second else {"a": first})


def test_a_second_sentence_that_the_visitor_typed_stays():
    page = visit(a="Owls hunt.", b="Owls sleep.")
    submit(page, "The old man the boats.", "Owls sleep.")
    assert link_of(page) == {"a": "The old man the boats.", "b": "Owls sleep."}


def test_another_language_leads_to_multilingual_bert_and_back(asked_for):
    page = visit(study="ewt-gpt2")
    submit(page, "Der Hund läuft heute nach Hause.", "")
    [(model, reason)] = asked_for
    assert "multilingual" in model and "German" in reason
    assert page.selectbox("study").value == "pud-mbert"
    submit(page, *NEGATION.texts)
    assert page.selectbox("study").value == "ewt-bert-base"


def test_a_model_with_no_labelled_probe_says_so(monkeypatch):
    results = [replace(each, layer=None) for each in example_results(NEGATION)]
    monkeypatch.setattr(live, "ready_word_by_word", lambda *_: results)
    assert "no tree is drawn" in said(visit().warning)


def test_bad_input_is_explained_and_loads_no_model(asked_for):
    page = visit(study="ewt-spacy-vectors", a="owls " * 30)
    assert "not available here" in said(page.toast) and "limit of 25" in said(page.error)
    submit(page, "", " ")
    assert "Type a sentence" in said(page.info) and not page.error
    assert not asked_for
