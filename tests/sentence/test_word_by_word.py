"""Sentences word by word: what the examples claim, the wording, the pictures and the limits."""

import json
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace
from xml.etree.ElementTree import fromstring

import pytest

import probing
from probing.behaviour.typed import typed_text
from probing.encoders.language_model import LanguageModel
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.exports.standalone import standalone_svg
from probing.figures.word_by_word import SteppedFigure
from probing.formalisms import DEPENDENCY
from probing.sentence import surprise_examples as examples
from probing.sentence import surprise_service as service
from probing.sentence.models import MODELS
from probing.sentence.probes import choose_probes, load_probes
from probing.sentence.surprise_examples import EXAMPLES, STORED_MODELS, example_results
from probing.sentence.surprise_wording import opening_column, reattachment, surprise_answer
from probing.sentence.word_by_word import read_word_by_word
from tests.support import TINY_BERT, toy_graphs

BERT, GPT2 = STORED_MODELS


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("word-by-word") / "tiny"
    return probing.run_study(
        toy_graphs(40), folder, model=TINY_BERT, probes="labelled", layers=[1], workers=1
    )


@pytest.fixture(scope="module")
def probes(study):
    return load_probes(study)


def relations_of(word, result):
    place = result.words.index(word)
    return [step.tree[place].label for step in result.steps[place:]]


def drawn(svg, name):
    return fromstring(svg).findall(f".//*[@class='{name}']")


@pytest.mark.parametrize(
    ("example", "noun"), [(examples.GARDEN_PATH, "song"), (examples.MISSING_THAT, "answer")]
)
def test_berts_tree_takes_the_object_back_and_gpt2s_does_not(example, noun):
    under_bert = relations_of(noun, example_results(example, BERT)[0])
    assert (under_bert[0], under_bert[-1]) == ("obj", "nsubj")
    assert set(relations_of(noun, example_results(example, GPT2)[0])) == {"obj"}
    for model in STORED_MODELS:
        assert "obj" not in relations_of(noun, example_results(example, model)[1])
    results = example_results(example, BERT)
    figure = SteppedFigure(results)
    change = figure.as_data()["frames"][opening_column(results)]["rows"][0]["change"]
    assert change.startswith(f"“{noun}” was the object of")
    [former] = drawn(figure.step_svg(0, opening_column(results)), "arc former")
    assert "(obj, taken back)" in "".join(former.itertext())


@pytest.mark.parametrize("model", STORED_MODELS)
@pytest.mark.parametrize("example", EXAMPLES[2:], ids=lambda example: example.title)
def test_both_models_prefer_the_sentence_that_the_example_says(example, model):
    first, second = example_results(example, model)
    preferred = "A" if first.surprisal.total < second.surprisal.total else "B"
    assert f"both prefer {preferred}." in example.point
    assert f"prefers {preferred} (" in surprise_answer([first, second]).text


@pytest.mark.slow
@pytest.mark.parametrize("model", STORED_MODELS)
def test_the_stored_garden_path_is_what_the_model_gives(model):
    stored = example_results(examples.GARDEN_PATH, model)[0]
    probes = choose_probes(DEPENDENCY.name, None, model)
    with MODELS.using(probes.model) as loading:
        live = read_word_by_word(loading.encoder(), probes, typed_text(stored.surprisal.text))
    assert live.surprisal.bits == pytest.approx(stored.surprisal.bits, abs=0.01)
    for step, stored_step in zip(live.steps, stored.steps, strict=True):
        assert step.tree == stored_step.tree
        assert step.expected[0].word == stored_step.expected[0].word


@pytest.mark.slow
def test_an_example_is_drawn_with_no_heavy_library():
    code = (
        "import sys, pages.widgets.surprise.live as live\n"
        "texts = live.GARDEN_PATH.texts\n"
        "study = live.study_for(live.language_of_texts(texts), live.surprise_studies())\n"
        "live.SteppedFigure(live.ready_word_by_word(texts, live.load_probes(study))).as_data()\n"
        "assert not {'torch', 'spacy', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_answer_names_the_word_and_is_honest_about_length_and_pseudo_surprisal():
    garden = example_results(examples.GARDEN_PATH, GPT2)
    text, (limit, _) = surprise_answer(garden)
    assert text.startswith(f"The two differ most at “changed” ({garden[0].surprisal.bits[6]:.1f} ")
    assert "prefers B" in text and limit == "B wins although it is longer."
    assert "prefers A" in surprise_answer(garden[::-1]).text
    assert "prefers neither" in surprise_answer([garden[0]] * 2).text
    assert "GPT-2 is most surprised by “choir”" in surprise_answer(garden[:1]).text
    limit = surprise_answer(example_results(examples.MISSING_THAT, BERT)).limit.text
    assert "A is also shorter" in limit and "pseudo-surprisal" in limit


def test_words_keep_their_places_and_stand_over_their_counterparts():
    results = example_results(examples.GARDEN_PATH)
    figure = SteppedFigure(results)
    places = [set(), set()]
    for column in range(len(figure.columns)):
        for side in (0, 1):
            forms = drawn(figure.step_svg(side, column), "form")
            places[side].add(tuple((form.text, form.get("x"), form.get("y")) for form in forms))
    [first], [second] = places
    assert [each[:2] for each in first] == [each[:2] for each in second if each[0] != ","]
    comma = figure.columns.index((None, 4))
    assert not drawn(figure.step_svg(0, comma), "step current")
    assert reattachment(results[0], 0) == ""


def test_a_typed_sentence_has_the_bits_of_the_function_and_the_tree_of_the_sentence_page(
    study, probes
):
    text = "The dog can't see a bird."
    assert service.ready_word_by_word([text], probes) is None
    [result] = service.remembered_word_by_word([text], probes)
    assert result.surprisal.bits == pytest.approx(probing.surprisal(text, model=TINY_BERT).bits)
    assert [len(step.tree) for step in result.steps] == [step.stop for step in result.steps]
    whole = probing.probe_sentence(text, study=study, variant="labelled").to_dict()
    heads = enumerate(each.head for each in result.steps[-1].tree)
    edges = {frozenset((word, head)) for word, head in heads if head >= 0}
    assert edges == {frozenset(edge[:2]) for edge in whole["probe_edges"]}
    assert service.ready_word_by_word([text], probes)[0] is result


@pytest.mark.parametrize(
    "texts",
    [
        ["<b>AT&T</b> $2", "![x](y) [MASK]"],
        ["Wir gehen zum Haus.", "Wir gehen zu dem Haus."],
        ["הילד אכל תפוח."],
        ["?", "Owls"],
    ],
)
def test_any_text_is_drawn_as_text_with_a_bar_for_each_of_its_bits(probes, texts):
    results = service.remembered_word_by_word(texts, probes)
    figure = SteppedFigure(results)
    for frame in figure.as_data()["frames"]:
        for row, result in zip(frame["rows"], results, strict=True):
            assert tuple(each.text for each in drawn(row["picture"], "form")) == result.words
            bits = [float(each.text) for each in drawn(row["picture"], "bits")]
            assert bits == pytest.approx(result.surprisal.bits, abs=0.051)
    saved = standalone_svg(figure.whole_svg(0))
    assert len(drawn(saved, "form")) == sum(len(result.words) for result in results)
    assert "Pseudo-surprisal" in saved and "currentColor" not in saved


def test_with_no_labelled_probe_there_are_bits_and_no_tree(probes):
    [result] = service.remembered_word_by_word(["Owls hunt."], replace(probes, stacks={}))
    svg = SteppedFigure([result]).step_svg(0, 2)
    assert result.layer is None and len(drawn(svg, "bits")) == 3 and 'class="arc ' not in svg


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("owls " * 26, "26 words and punctuation marks, over this page's limit of 25"),
        ("o" * 401, "401 characters"),
        ("zqxjkv " * 20, "pieces, over the limit of 48"),
        ("\u200b", "no word"),
    ],
)
def test_a_pair_past_a_limit_is_refused_before_the_model_runs(probes, monkeypatch, text, message):
    monkeypatch.setattr(LanguageModel, "log_probabilities", lambda *_: pytest.fail("it ran"))
    with pytest.raises(ProbingError, match=message):
        service.remembered_word_by_word(["A short one.", text], probes)


def test_only_models_that_predict_words_are_offered(tmp_path, monkeypatch):
    names = ["spacy:en_core_web_lg", f"untrained:{BERT}"]
    for saved_as in ("BertForSequenceClassification", "BertModel", "GPT2LMHeadModel"):
        folder = tmp_path / saved_as
        folder.mkdir()
        (folder / "config.json").write_text(json.dumps({"architectures": [saved_as]}))
        names.append(str(folder))
    cards = [ModelCard(name, "0", 3, 8) for name in [*names, GPT2, BERT]]
    studies = [SimpleNamespace(model=card, folder=tmp_path) for card in cards]
    monkeypatch.setattr(service, "studies_of", lambda _: studies)
    assert [each.model.name for each in service.surprise_studies()] == [BERT, GPT2, names[-1]]
