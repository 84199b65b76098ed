"""Sentences in other languages, from the text to both trees."""

import subprocess
import sys

import numpy as np
import pytest

import probing
from probing.annotate.parser.shipped import measured_languages
from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.encoders.pool import DEFAULT_CARD, MULTILINGUAL_CARD
from probing.encoders.transformer import TransformerEncoder
from probing.sentence.examples import analysis_to_store, language_examples, stored_analysis
from probing.sentence.probes import choose_probes, probes_for
from probing.sentence.run import MODELS
from probing.sentence.sentences import read_sentences
from probing.sentence.translations import translated_views
from tools.examples import live_translation

pytestmark = pytest.mark.slow

GERMAN = "Die Katze schläft im Garten. "


def tree_of(text):
    return write_conllu(Graph.from_heads(text.split(), range(len(text.split()))))


@pytest.mark.parametrize(
    ("text", "language", "card"),
    [
        ("The cat sleeps in the garden.", None, DEFAULT_CARD),
        (GERMAN, None, MULTILINGUAL_CARD),
        (GERMAN, "en", DEFAULT_CARD),
        ("Hunde bellen.", "de", MULTILINGUAL_CARD),
        (tree_of(GERMAN), None, MULTILINGUAL_CARD),
    ],
)
def test_the_language_chooses_the_model_unless_a_study_is_named(text, language, card):
    sentences = read_sentences(text, language=Language.chosen(language)).sentences
    assert probes_for(sentences, None, None, None).model == card
    assert probes_for(sentences, None, "ewt-gpt2", None).study == "ewt-gpt2"


def test_a_text_of_several_languages_takes_one_forward_pass(monkeypatch):
    MODELS.start(MULTILINGUAL_CARD).encoder()
    seen, encode = [], TransformerEncoder.encode

    def counted(self, sentences):
        seen.append((self.card, len(sentences)))
        return encode(self, sentences)

    monkeypatch.setattr(TransformerEncoder, "encode", counted)
    text = f"{GERMAN}\n\nThe cat doesn't sleep at night.\n\n我们喜欢猫。"
    results = [result.to_dict() for result in probing.probe_sentences(text)]
    assert seen == [(MULTILINGUAL_CARD, 3)]
    assert [(one["reference"], one["notes"]) for one in results] == [("parser", [])] * 3
    assert results[0]["reference_edges"] == [[0, 1], [1, 2], [2, 5], [3, 5], [4, 5]]
    assert results[0]["uuas"] >= 4 / 5


@pytest.mark.parametrize("given", [str, tree_of])
def test_a_thirteenth_language_is_read_and_said_to_be_unmeasured(given):
    result = probing.probe_sentence(given("Il gatto mangia il pesce nella cucina"))
    assert result.uuas is not None
    assert ["Italian" in note and "unmeasured" in note for note in result.notes] == [True]


@pytest.mark.parametrize("language", language_examples(), ids=lambda language: language.code)
def test_a_stored_example_is_what_the_model_gives(language):
    live = live_translation(language)
    stored = stored_analysis(live.sentence, live.probes)
    assert stored.reference == live.reference
    assert stored.notes == live.notes == ()
    assert stored.readings.keys() == live.readings.keys()
    for kind, fresh in live.readings.items():
        np.testing.assert_allclose(stored.readings[kind], fresh, atol=0.01, rtol=0.01)
    assert stored_analysis(live.sentence, choose_probes("dependency", None, None)) is None
    assert read_sentences(language_examples()[language].text).sentences == [live.sentence]


def test_each_language_has_an_example_that_opens_with_no_model():
    code = """
import sys
from probing.sentence.examples import language_examples
from probing.sentence.probes import load_probes, multilingual_study
from probing.sentence.service import read_typed, ready_analysis
for example in language_examples().values():
    (sentence,) = read_typed(example.text).sentences
    assert ready_analysis(sentence, load_probes(multilingual_study())).view().uuas is not None
print(sorted({"py3langid", "spacy", "torch", "rjieba"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
    assert language_examples().keys() == measured_languages().keys()
    views = translated_views(language_examples()).values()
    stored = [analysis_to_store(view.analysis) for view in views]
    assert sum(array.nbytes for each in stored for array in each.arrays.values()) < 1_000_000
