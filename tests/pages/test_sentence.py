import json

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.messages import literal
from pages.widgets.sentence import waiting
from probing.encoders import downloads, pool
from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.sentence import run
from probing.sentence.examples import example_menu, examples, meaning_examples
from tests.pages.support import answer, assert_defaults_are_values, stage
from tests.sentence_support import AMR, BARE_AMR, CONLLU, own_studies  # noqa: F401

pytestmark = pytest.mark.usefixtures("own_studies")


@pytest.fixture(scope="module", autouse=True)
def loaded_model():
    run.MODELS.start(pool.DEFAULT_CARD).encoder()


def visit(**link):
    page = AppTest.from_string("from app import main\nmain()", default_timeout=120)
    page.query_params.update(link)
    return rerun(page)


def rerun(page_or_widget):
    page = page_or_widget.run()
    assert not page.exception
    assert page.title[0].value.startswith("Is this sentence's tree")
    return page


def pictures(page):
    """The SVG of the main figure."""
    for component in page.get("bidi_component"):
        if component.proto.component_name == "sentence_pictures":
            return json.loads(component.proto.json)["pictures"]
    return []


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def link(page):
    return {k: v[0] if isinstance(v, list) else v for k, v in page.query_params.items()}


def move_to_layer(page, layer):
    """Do what the layer control does once the visitor rests. AppTest cannot move it."""
    page.session_state["sentence_choices"].probe.layer = layer
    return rerun(page)


def choose_example(page, title):
    [group] = [each for each in page.button_group if title in each.options]
    return rerun(group.set_value(title))


def test_it_opens_on_a_result_and_says_whose_reference_it_is():
    page = visit()
    assert "Parser&#x27;s tree" in pictures(page)[0]
    assert 'class="depths"' in pictures(page)[0]
    assert "91.5% of words" in said(page.caption)
    assert "against the parser" in said(page.caption)
    assert "9 of 9 edges" in answer(page)
    assert link(page) == {}


def test_the_examples_stand_in_groups_and_the_one_on_show_is_marked():
    page = choose_example(visit(), "A garden path")
    groups = {each.label: each for each in page.button_group if each.label in example_menu()}
    assert [len(group.options) for group in groups.values()] == [4, 4, 4, 3, 4, 11]
    marked = {heading: group.value for heading, group in groups.items() if group.value}
    assert marked == {"Sentences that are hard for people too": "A garden path"}
    assert link(page) == {"text": "The old train the young."}


def test_meaning_asks_for_a_graph_and_leads_to_an_example_in_one_click():
    page = visit(text="Owls hunt at night.", study="ewt-bert-base")
    structure = page.button_group(key="sentence_view")
    assert structure.options == ["Links", "Phrases", "Meaning"]
    page = rerun(structure.set_value("Meaning"))
    assert "you must give a reference graph" in answer(page)
    assert link(page)["structure"] == "amr"
    assert "(t / try-01 :ARG0 (g / girl)" in visit(**link(page)).code[0].value
    page = rerun(next(each for each in page.button if each.label == "Negation").click())
    assert "hide-01" in pictures(page)[0] and "UUAS" in answer(page)
    assert page.button_group(key="sentence_view").value == "Meaning"
    assert not page.toast


def test_an_amr_that_is_pasted_under_meaning_is_probed():
    page = rerun(visit(structure="amr").text_area[0].set_value(AMR))
    assert (link(page), len(pictures(page)), len(page.toast)) == ({"text": AMR}, 2, 0)


def test_a_released_link_that_corrects_the_opening_example_keeps_its_sentence():
    assert "letter to snow (obl" in pictures(visit(heads="13-10-obl"))[0]
    page = visit(text=examples()[0].text, heads="10-7-nmod")
    assert "bone to bush (nmod" in pictures(visit(**link(page)))[0]


def test_the_url_restores_the_view_and_follows_the_controls():
    page = visit(text="Owls hunt at night.", study="tiny", layer="1", variant="near")
    assert page.text_area[0].value == "Owls hunt at night."
    assert (page.selectbox[0].value, stage(page)["layer"]) == ("tiny", 1)
    assert "Probe, layer 1" in pictures(page)[0]
    page = move_to_layer(page, 2)
    page = rerun(page.text_area[0].set_value("Mice hide."))
    assert link(page) == {"text": "Mice hide.", "study": "tiny", "layer": "2", "variant": "near"}


@pytest.mark.parametrize(
    "given",
    [
        {"text": CONLLU * 2, "sentence": "2", "study": "tiny", "layer": "1", "variant": "near"},
        {"compare_layer": "3", "overlay_layers": "1,2"},
        {"compare_study": "ewt-proj0-bert-embeddings"},
        {"compare": "Owls hunt."},
        {"text": AMR},
        {"text": AMR, "structure": "tree"},
    ],
)
def test_a_browser_that_missed_the_first_run_still_gets_the_links_values(given):
    page = visit(**given)
    assert_defaults_are_values(page)
    if page.toggle:
        assert_defaults_are_values(rerun(page.toggle[0].set_value(True)))


def test_a_url_with_nonsense_opens_on_the_defaults():
    page = visit(study="gone", layer="99", variant="depth", sentence="-4")
    assert pictures(page) == pictures(visit())
    assert "'study=gone'" in said(page.toast)


def test_the_slider_and_the_variant_recompute_nothing(monkeypatch):
    page = visit(text="The slider runs no model at all.")
    before = pictures(page)
    monkeypatch.setattr(run, "read_vectors", None)
    page = move_to_layer(page, 0)
    page = rerun(page.button_group(key="sentence_variant").set_value("near"))
    assert "Probe, layer 0" in pictures(page)[0]
    assert pictures(page) != before


def test_the_layer_resets_for_a_smaller_model():
    page = rerun(visit(layer="11").selectbox[0].set_value("tiny"))
    assert stage(page)["layers"] == [0, 1, 2]
    assert link(page) == {"study": "tiny"}


def test_a_layer_is_left_behind_with_its_study():
    page = choose_example(visit(layer="11"), "A passive")
    assert link(page)["layer"] == "11"
    page = choose_example(page, "Negation")
    assert link(page) == {"text": meaning_examples()[2].text}
    page.query_params = {"layer": "11"}  # as by Back
    assert link(rerun(page)) == {"layer": "11"}


def test_a_link_from_another_page_does_not_inherit_the_layer_of_another_study():
    page = visit(layer="1").switch_page(str(APP_ROOT / "pages" / "lessons.py")).run()
    page.switch_page(str(APP_ROOT / "pages" / "sentence.py"))
    page.query_params = {"study": "tiny"}
    assert link(rerun(page)) == {"study": "tiny"}


def test_blank_text_gets_a_prompt_and_one_word_a_picture():
    assert "Type a sentence" in said(visit(text=" ").info)
    for text in ("Owls", "..."):
        page = visit(text=text)
        assert "no edge to score" in answer(page)
        assert "nan" not in pictures(page)[0].lower().replace("dominant", "")


def test_the_user_picks_one_of_several_sentences():
    page = visit(text="Owls hunt.  Mice\nhide.")
    assert page.selectbox[0].options == ["1 of 2: Owls hunt .", "2 of 2: Mice hide ."]
    page = rerun(page.selectbox[0].set_value(2))
    assert "“Mice hide .”" in pictures(page)[0]
    assert pictures(visit(**link(page))) == pictures(page)


def test_pasted_gold_is_the_reference_and_a_bad_sentence_is_counted():
    page = visit(text=CONLLU.replace("\t0\t", "\t9\t") + CONLLU)
    assert "your gold tree" in said(page.caption)
    assert "Line 2" in said(page.text)
    assert "Gold tree" in pictures(page)[0]


def test_an_upload_stands_until_something_is_typed():
    page = visit()
    page = rerun(page.file_uploader[0].upload("a_*b*.conllu", CONLLU.encode("utf-16")))
    assert "“Owls hunt mice .”" in pictures(page)[0]
    assert literal("a_*b*.conllu") in page.caption[0].value
    page = rerun(page.file_uploader[0].upload("old.txt", "Zoë".encode("latin-1")))
    assert "Save the file as UTF-8" in said(page.error)
    assert "“Bats fly .”" in pictures(rerun(page.text_area[0].set_value("Bats fly.")))[0]


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ({"text": "owl " * 201}, "over the limit of 200"),
        ({"text": "owl " * 5001}, "over the limit of 20,000"),
        ({"text": "(c / chase-01 :ARG0 (d / dog) :ARG1 (d / duck))"}, "Line 1"),
        ({"study": "arrays"}, "your own vectors"),
        ({"study": "uninstalled"}, "xx_gone, which is not installed"),
    ],
    ids=["words", "characters", "penman", "own vectors", "no encoder"],
)
def test_a_refusal_is_one_message(view, message):
    page = visit(**view)
    assert (len(page.error), pictures(page)) == (1, [])
    assert message in said(page.error)


def test_a_text_too_long_for_an_address_stays_out_of_it():
    page = rerun(visit().text_area[0].set_value(CONLLU * 60))
    assert (list(link(page)), len(page.selectbox[0].options)) == (["held"], 60)
    assert "Gold tree" in pictures(rerun(page))[0]


def test_a_second_sentence_in_another_language_has_no_score_either():
    page = visit(compare="Die Eule jagt im Wald.")
    assert ["Parser&#x27;s tree" in picture for picture in pictures(page)] == [True, False]
    assert "in German" in said(page.warning)
    assert "UUAS goes" not in said(page.markdown)


def test_a_short_text_is_split_as_the_language_of_its_study():
    assert "“in dem Haus”" in pictures(visit(text="im Haus", study="german"))[0]


def test_notices_for_another_script_another_language_and_no_depth_probe():
    assert "are for English" in said(visit(text="猫头鹰在夜间捕食。", study="tiny").warning)
    german = visit(text="Eulen jagen nachts.", study="german")
    assert "Give CoNLL-U" in said(german.warning)
    assert "no reference" in answer(german)
    partial = visit(study="partial")
    assert "no depth probe" in said(partial.warning)
    assert stage(partial)["layers"] == [0, 2]


def test_a_link_alone_downloads_no_other_model(monkeypatch):
    asked = []

    def refuse(name, revision):
        asked.append(name)
        raise ProbingError("The hub did not give it.")

    monkeypatch.setattr(pool, "load_encoder", refuse)
    monkeypatch.setattr(downloads, "_size_on_hub", lambda name, revision: 17_000_000)
    page = visit(text=CONLLU, study="remote")
    assert (asked, pictures(page), "17 MB" in said(page.info)) == ([], [], True)
    page = rerun(page.button[0].click())
    assert (asked, said(page.error)) == (["nobody/not-downloaded"], "The hub did not give it.")


def test_with_no_network_the_examples_open_and_new_text_says_why_not(monkeypatch):
    def offline(name, revision):
        raise ProbingError("The hub cannot be reached.")

    monkeypatch.setattr(pool, "load_encoder", offline)
    monkeypatch.setattr(waiting, "MODELS", pool.Models())
    assert said(visit(text="Nobody has typed this yet.").error) == "The hub cannot be reached."
    page = visit(text=examples()[3].text)
    assert pictures(page)
    assert "Only the examples open" in said(page.caption)


def test_an_amr_asks_for_its_sentence():
    page = visit(text=BARE_AMR)
    assert len(pictures(page)) == 1
    page = rerun(page.text_input[0].set_value("The boy wants to sleep."))
    assert len(pictures(page)) == 2
    assert "our aligner matched" in said(page.caption)
    assert "must miss 1 of the 3 scored edges" in said(page.caption)


def test_an_alignment_is_corrected_and_undone_and_the_tree_is_a_click_away():
    page = visit(text=AMR)
    given = pictures(page)
    page = rerun(page.multiselect[0].set_value([3]))
    assert "want-01~e.3" in page.code[0].value
    assert "as you corrected it" in said(page.caption)
    assert pictures(page)[1] != given[1]
    page = rerun(next(each for each in page.button if each.label.startswith("Undo")).click())
    assert pictures(page) == given
    page = rerun(page.button_group(key="sentence_view").set_value("Links"))
    assert "wants to boy (nsubj" in pictures(page)[0]
    assert page.selectbox[0].value == "ewt-bert-base"
