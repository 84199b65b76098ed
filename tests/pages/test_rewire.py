"""The Rewire page, without a browser or a model."""

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.rewire import readings
from pages.widgets.sentence import waiting
from probing.folders import APP_ROOT
from probing.sentence.rewire_examples import EXAMPLES
from tests.pages.support import assert_defaults_are_values


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setattr(waiting, "load_default_model", lambda: None)
    monkeypatch.setattr(readings, "model_is_ready", lambda *_: pytest.fail("it needs the model"))


def visit(**link):
    page = AppTest.from_file(APP_ROOT / "pages" / "rewire.py", default_timeout=120)
    page.query_params.update(link)
    assert not page.run().exception
    return page


def scrolled_down(page):
    page.session_state["rewire_choices"].has_scrolled = True
    return page.run()


def verdict(page):
    return next(each.value for each in page.markdown if "One sentence proves" in each.value)


def menu(page, label):
    return next(each for each in page.selectbox if each.label == label)


def link_of(page):
    return {name: "".join(value) for name, value in page.query_params.items()}


def test_it_opens_on_a_result_and_its_address_restores_every_choice():
    page = visit()
    opening = verdict(page)
    assert "is beyond all 12" in opening and not page.get("plotly_chart")
    assert len(scrolled_down(page).get("plotly_chart")) == 2
    assert not (page.error or page.toast or page.query_params)
    page.text_input("rewire_text").input(EXAMPLES[3].text).run()
    assert page.text_input("rewire_candidates").value == "is, are"
    menu(page, "Layer").select(3).run()
    page.selectbox("rewire_results").select("ewt-gpt2").run()
    page.selectbox("rewire_suite").select("anaphor_number_agreement").run()
    assert set(link_of(page)) == {"text", "layer", "results", "suite"}
    again = visit(**link_of(page))
    assert not again.toast and verdict(again) == verdict(page) != opening
    assert [each.value for each in again.selectbox] == [each.value for each in page.selectbox]
    assert_defaults_are_values(again)


def test_a_links_tree_is_restored_and_a_cycle_is_refused():
    first = ",".join(map(str, next(iter(EXAMPLES[0].readings.values()))))
    page = visit(b=first)
    assert "alike" in verdict(page)
    menu(page, "Word").select(1).run()
    menu(page, "Its head").select(0).run()
    assert "cycle" in page.error[0].value
    assert link_of(page) == {"b": first} and menu(page, "Its head").value == 2


@pytest.mark.parametrize(
    "link",
    [{"layer": "40"}, {"layer": "x"}, {"strength": "nan"}, {"a": "1,2"}, {"study": "none"},
     {"suite": "none"}, {"other": "1"}],
    ids=str,
)  # fmt: skip
def test_what_a_link_cannot_restore_is_said(link):
    page = visit(**link)
    assert len(page.toast) == 1 and not page.query_params and "is beyond" in verdict(page)


def test_bad_text_gets_its_message_and_the_corpus_results_stay():
    page = scrolled_down(visit(text="Owls hunt."))
    assert "no blank" in page.error[0].value and len(page.get("plotly_chart")) == 2


def test_a_changed_word_keeps_both_trees_and_a_new_sentence_starts_afresh(monkeypatch):
    asked = []
    monkeypatch.setattr(readings, "model_is_ready", lambda card, key: key.endswith("parser"))
    monkeypatch.setattr(readings, "starting_heads", lambda words: tuple(range(len(words))))
    monkeypatch.setattr(readings, "checked_candidates", lambda text: asked.append(text) or ())
    page, text = visit(), EXAMPLES[0].text.replace("dog", "cat")
    first, second = (",".join(map(str, heads)) for heads in EXAMPLES[0].readings.values())
    page.text_input("rewire_text").input("There is no blank.").run()
    page.text_input("rewire_text").input(text).run()
    assert link_of(page) == {"text": text, "a": first, "b": second}
    assert asked[-1] == page.text_input("rewire_candidates").value == ""
    page.text_input("rewire_candidates").input("hunt, sleep").run()
    page.text_input("rewire_text").input("Owls ___.").run()
    assert link_of(page) == {
        "text": "Owls ___.", "candidates": "hunt, sleep", "a": "0,1,2", "b": "0,1,2",
    }  # fmt: skip
    assert visit(text="Owls ___.").text_input("rewire_candidates").value == ""
