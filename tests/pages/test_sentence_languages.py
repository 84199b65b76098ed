"""The Sentence page in other languages, on a machine that lacks the multilingual model."""

import pytest

from pages.widgets.sentence import waiting
from probing.annotate.parser.shipped import MULTILINGUAL, measured_languages
from probing.corpus.language import Language
from probing.encoders import pool
from probing.sentence import run
from probing.sentence.examples import language_examples
from probing.sentence.parser_bias import bias_record
from tests.pages.support import answer
from tests.pages.test_sentence import choose_example, link, pictures, rerun, said, visit

TYPED = "Die Eule jagt im Wald."
EXAMPLE = language_examples()[Language("de")].text


@pytest.fixture(autouse=True)
def not_downloaded(monkeypatch):
    run.MODELS.start(pool.DEFAULT_CARD).encoder()
    monkeypatch.setattr(waiting, "needs_consent", lambda card: card == pool.MULTILINGUAL_CARD)
    yield
    assert not run.MODELS.held(pool.MULTILINGUAL_CARD)


def study(page):
    return page.selectbox(key="sentence_study").value


def test_the_first_german_sentence_gives_the_size_and_asks():
    page = visit(text=TYPED)
    assert ("German" in said(page.info), "714" in said(page.info)) == (True, True)
    assert not pictures(page)
    assert "Download and load it" in [button.label for button in page.button]


def test_the_visitor_overrules_the_guess_until_the_text_changes():
    page = rerun(visit(text=TYPED).menu_button(key="sentence_language").click("English"))
    assert (link(page)["language"], study(page)) == ("en", "ewt-bert-base")
    assert "Parser&#x27;s tree" in pictures(visit(**link(page)))[0]
    page = rerun(page.text_area(key="sentence_text").set_value("Le hibou chasse les souris."))
    assert ("language" in link(page), "French" in said(page.info)) == (False, True)
    assert "Elvish" in said(visit(language="Elvish").toast)


def test_an_example_opens_with_both_trees_and_its_languages_score():
    page = choose_example(visit(), "In German")
    assert "“Die Kinder lesen in dem Garten ein neues Buch .”" in pictures(page)[0]
    assert f"{measured_languages()[Language('de')].uas:.1%}" in said(page.caption)
    bias = bias_record(MULTILINGUAL).by_language[Language("de")]["paper"]
    assert f"on the German test sentences, {bias.in_words(is_shown=True)}." in said(page.caption)
    assert (link(page), list(page.warning)) == ({"text": EXAMPLE}, [])


def test_an_english_study_gives_way_to_new_text_and_stays_when_chosen_for_it():
    page = visit(study="ewt-bert-base", lower="ewt-proj0-bert-embeddings", text="")
    page = rerun(page.text_area(key="sentence_text").set_value(EXAMPLE))
    assert (study(page), link(page), list(page.toast)) == ("pud-mbert", {"text": EXAMPLE}, [])
    page = rerun(page.selectbox(key="sentence_study").set_value("ewt-bert-base"))
    for shown in page, visit(**link(page)):
        assert study(shown) == "ewt-bert-base" and "no reference" in answer(shown)
        assert "in German" in said(shown.warning)
