"""The probe's word labels, and corrections to tags, on the Sentence page."""

import pytest

from tests.pages.support import answer
from tests.pages.test_sentence import link, move_to_layer, pictures, rerun, said, visit
from tests.sentence_support import AMR, MISTAGGED, NUMBERED, labelled_studies  # noqa: F401

pytestmark = pytest.mark.usefixtures("labelled_studies")


@pytest.fixture(autouse=True)
def no_default_model(monkeypatch):
    monkeypatch.setattr("pages.widgets.sentence.waiting.load_default_model", lambda: None)


def test_labels_are_off_until_chosen_and_then_follow_the_layer():
    page = visit(text=MISTAGGED, study="tagged", layer="1")
    assert "Part of speech" not in pictures(page)[0]
    rerun(page.menu_button(key="sentence_property").click("Part of speech"))
    assert link(page)["property"] == "upos"
    assert "Part of speech, layer 1" in pictures(page)[0]
    assert "× VERB" in pictures(page)[0] and "right on 5 of 6 words" in pictures(page)[0]
    move_to_layer(page, 0)
    assert "Part of speech, layer 0" in pictures(page)[0]
    move_to_layer(page, 2)
    assert "no probe of Part of speech for layer 2" in said(page.caption)
    rerun(page.selectbox("sentence_study").set_value("untagged"))
    assert "property" not in link(page) and not page.toast


def test_both_sides_of_a_comparison_have_a_features_labels():
    page = visit(text=NUMBERED, study="tagged", layer="1", compare_layer="0", property="Number")
    first, second = pictures(page)
    assert "Number, layer 1: owls Plur; Maria Sing." in first
    assert "Number, layer 0: owls Plur; Maria Sing." in second
    assert "cannot tell whether a word does" in said(page.caption)


@pytest.mark.parametrize("fields", [{"text": NUMBERED, "study": "untagged"}, {"text": AMR}])
def test_a_link_to_labels_that_the_study_lacks_says_so(fields):
    page = visit(**fields, property="Number")
    assert "property=Number" in said(page.toast)
    assert pictures(page) and link(page) == fields


def test_a_corrected_tag_is_in_the_link_and_can_be_taken_back():
    page = visit(text=MISTAGGED, study="tagged", layer="1", property="upos")
    rerun(page.toggle("sentence_correcting").set_value(True))
    rerun(next(each for each in page.selectbox if each.label == "Word").set_value(3))
    rerun(page.selectbox("sentence_tag").set_value("VERB"))
    assert link(page)["tags"] == "4-VERB" and "heads" not in link(page)
    assert "agrees on 6 of 6 words" in pictures(page)[0]
    assert pictures(visit(**link(page))) == pictures(page)
    rerun(page.selectbox("sentence_tag").set_value("NOUN"))
    assert "tags" not in link(page) and "Gold tree" in pictures(page)[0]


def test_a_mark_that_is_tagged_as_a_word_is_scored():
    page = visit(text=NUMBERED, study="tagged", tags="6-SYM", heads="1-2-det", lower="linear")
    assert "of 5 edges" in answer(page)
    assert (link(page)["tags"], link(page)["heads"]) == ("6-SYM", "1-2-det")


@pytest.mark.parametrize("tags", ["9-VERB", "1-<b>", "VERB"])
def test_a_links_bad_tags_are_left_out_and_said_to_be(tags):
    page = visit(text=NUMBERED, study="tagged", tags=tags)
    assert "left out" in said(page.warning) + said(page.toast)
    assert pictures(page) and "tags" not in link(page)
