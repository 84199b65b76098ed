"""Compare, corrections to the reference, and training marks on the Sentence page."""

import pytest

from probing.sentence import run
from tests.pages.support import answer
from tests.pages.test_sentence import link, loaded_model, pictures, rerun, said, visit  # noqa: F401
from tests.sentence_support import AMR, CONLLU, own_studies  # noqa: F401

pytestmark = pytest.mark.usefixtures("own_studies")


def button(page, label):
    return next(each for each in page.button if each.label == label)


def test_a_minimal_pair_is_drawn_side_by_side_and_a_twin_is_a_click_away():
    page = visit(text="Owls hunt at night.", compare="Owls hunt at night.")
    assert len(pictures(page)) == 1
    assert "Change a word" in said(page.caption)
    rerun(page.text_area("sentence_second_text").set_value("Old owls hunt at night."))
    first, second = pictures(page)
    assert "(amod, agrees, changed)" in second
    assert "changed" not in first.partition("</style>")[2]
    rerun(button(page, "Nonsense twin").click())
    assert link(page) == {"text": "Owls hunt at night.", "compare": "Wugs gorped at blick."}
    rerun(button(page, "Stop comparing").click())
    assert len(pictures(page)) == 1
    assert link(page) == {"text": "Owls hunt at night."}


@pytest.mark.parametrize(
    ("second", "message"),
    [("Owls hunt. Mice hide.", "holds 2 sentences"), (AMR, "the input holds AMR graphs")],
)
def test_a_second_text_that_will_not_do_leaves_the_first_picture(second, message):
    page = visit(text="Owls hunt at night.", compare=second)
    assert message in said(page.error)
    assert len(pictures(page)) == 1


def test_a_comparison_opens_on_the_chosen_sentence_of_a_paragraph():
    page = visit(text="Owls hunt at night. Mice hide.")
    rerun(page.menu_button(key="sentence_compare").click_index(0))
    assert page.text_area("sentence_second_text").value == "Owls hunt at night ."
    assert not page.error


def test_an_amr_is_compared_with_an_amr_alone_and_then_offers_no_click_on_its_graph():
    page = visit(text=AMR, compare="The boy wants to sleep.")
    assert "cannot be compared with plain text" in said(page.error)
    assert "click a node" in said(page.caption)
    rerun(page.text_area("sentence_second_text").set_value(AMR.replace("boy", "owl")))
    assert "The probe's trees" in said(page.markdown)
    assert "click a node" not in said(page.caption)


def test_references_from_two_sources_are_said_to_be():
    page = visit(text=CONLLU.replace("obj", "obl"), compare="Owls hunt mice.")
    assert "different sources" in said(page.markdown)


def test_a_dense_amr_is_probed_and_not_drawn_and_a_denser_one_is_refused():
    def dense(edges):
        return visit(text=AMR.replace(":ARG0 b)", ":mod b " * edges + ")"))

    page = dense(700)
    assert "too dense to draw" in said(page.caption)
    assert "click a node" not in said(page.caption)
    assert len(pictures(page)) == 1 and "UUAS" in answer(page)
    assert "2,002 edges, over the limit" in said(dense(2000).error)


def test_two_layers_and_two_models_are_compared():
    page = visit(text=CONLLU, study="tiny", layer="1", compare_layer="99")
    assert ["Probe, layer 0" in picture for picture in pictures(page)] == [False, True]
    rerun(page.select_slider("sentence_second_layer").set_value(2))
    assert "Probe, layer 2" in pictures(page)[1]
    assert link(page)["compare_layer"] == "2"
    page = visit(text=CONLLU, study="tiny", compare_study="untrained", compare_layer="1")
    assert "untrained" in pictures(page)[1].lower()
    assert "The probe's trees" in said(page.markdown)


def test_a_link_downloads_no_second_model():
    page = visit(text=CONLLU, study="tiny", compare_study="remote")
    assert "has to be downloaded first" in said(page.info)
    assert len(pictures(page)) == 1


def test_a_correction_runs_no_model_and_one_that_breaks_the_tree_is_refused(monkeypatch):
    monkeypatch.setattr(run, "read_vectors", None)
    page = visit(text="Owls hunt at night.")
    rerun(page.toggle("sentence_correcting").set_value(True))
    rerun(page.selectbox("sentence_head").set_value(3))
    rerun(page.selectbox("sentence_label").set_value("compound"))
    assert link(page)["heads"] == "1-4-compound"
    good = pictures(page)
    assert "night to Owls (compound, differs, changed)" in good[0]
    rerun(next(each for each in page.selectbox if each.label == "Word").set_value(3))
    rerun(page.selectbox("sentence_head").set_value(0))
    assert "cycle (night → Owls → night)" in said(page.error)
    assert (pictures(page), page.selectbox("sentence_head").value) == (good, 1)
    assert pictures(visit(**link(page))) == good
    rerun(button(page, "Undo my changes").click())
    assert "Parser&#x27;s tree" in pictures(page)[0]
    assert not page.error


def test_a_baseline_is_scored_against_the_corrected_tree():
    page = visit(text=CONLLU, study="tiny", lower="untrained", heads="1-3-dep")
    assert "mice to Owls (dep" in pictures(page)[0]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": CONLLU, "heads": "2-1-dep"},
        {"text": CONLLU, "heads": "9-1-dep"},
        {"text": CONLLU, "heads": "<b>"},
        {"text": AMR, "align": "1-99"},
    ],
)
def test_a_links_bad_corrections_are_left_out_and_said_to_be(fields):
    page = visit(**fields)
    assert "left out" in said(page.warning) + said(page.toast)
    assert pictures(page)
    assert set(link(page)) == {"text"}


def test_a_link_restores_a_corrected_alignment():
    page = visit(text=AMR, align="1-0")
    assert "as you corrected it" in said(page.caption)
    assert "boy~e.0" in page.code[0].value
    assert link(page)["align"] == "1-0"


def test_a_training_sentence_is_marked_as_one(corpora):
    text = (corpora / "ud-ewt" / "en_ewt-ud-train.conllu").read_text(encoding="utf-8")
    assert "a training sentence of English web text" in said(
        visit(text=text.partition("\n\n")[0]).caption
    )
    assert "training sentence" not in said(visit(text=CONLLU).caption)


OWLS, OWLS_HEADS = "Owls hunt at night.", "4-1-nmod"


def test_corrections_outlast_the_choice_of_a_language():
    page = visit(text=OWLS, heads=OWLS_HEADS)
    rerun(page.menu_button(key="sentence_language").click("English"))
    assert link(page) == {"text": OWLS, "language": "en", "heads": OWLS_HEADS}
    rerun(page.text_area("sentence_text").set_value(f"{OWLS} Mice hide."))
    assert (link(page)["language"], link(page)["heads"]) == ("en", OWLS_HEADS)
    rerun(page.menu_button(key="sentence_language").click("Let Parsescope guess"))
    assert link(page)["heads"] == OWLS_HEADS and "Corrected tree" in pictures(page)[0]


def test_corrections_follow_their_sentence_through_the_text():
    page = visit(text=OWLS, heads=OWLS_HEADS)
    rerun(page.text_area("sentence_text").set_value(f"Cats sleep at noon. {OWLS}"))
    assert (link(page)["sentence"], link(page)["heads"]) == ("2", OWLS_HEADS)
    rerun(page.text_area("sentence_text").set_value("Cats sleep at noon."))
    assert link(page) == {"text": "Cats sleep at noon."}
    rerun(page.text_area("sentence_text").set_value(OWLS))
    assert link(page) == {"text": OWLS, "heads": OWLS_HEADS}


def test_an_alignment_follows_its_graph_when_another_is_put_before_it():
    page = visit(text=AMR, align="1-0")
    rerun(page.text_area("sentence_text").set_value(f"{AMR.replace('boy', 'owl')}\n\n{AMR}"))
    assert (link(page)["sentence"], link(page)["align"]) == ("2", "1-0")
