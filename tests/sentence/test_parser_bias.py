"""How far the parsers flatter the probes: the method, the stored figures and the page's words."""

from dataclasses import replace

import numpy as np
import pytest

from probing.annotate.parser.shipped import ENGLISH_ONLY, MULTILINGUAL, PARSERS
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.corpus.named import PUD, parts_of
from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.sentence.languages import multilingual_accuracy
from probing.sentence.parser_bias import bias_record
from probing.sentence.probes import load_probes, multilingual_study
from probing.sentence.sentences import Sentence
from probing.structural.probe import Probe
from probing.structural.readers import PAPER
from probing.study.catalog import find_study
from probing.study.source import Corpus
from tests.sentence_support import WIDTH
from tests.support import exact_embedding
from tools.parser_bias import Comparison, check_held_out, compare_references

VARIANTS = ["paper", "near", "labelled"]
WORDS = ["The", "owl", "saw", "mice", "."]
GOLD = Graph.from_heads(
    WORDS, [2, 3, 0, 3, 3], ["det", "nsubj", "root", "obj", "punct"],
    ["DET", "NOUN", "VERB", "NOUN", "PUNCT"],
)  # fmt: skip
OTHER = Graph.from_heads(WORDS, [2, 0, 2, 2, 2])
SENTENCES_OF_A_LANGUAGE = 1000


def comparison(found_by_parser, ids):
    """Each sentence has ten edges, of which the probe finds five under the gold reference."""
    tens = np.full(len(ids), 10.0)
    counts = {"length": tens, "edges": tens}
    by_parser, by_gold = counts | {"found": np.array(found_by_parser)}, counts | {"found": tens / 2}
    return Comparison(3, by_parser, by_gold, list(ids))


def stored_test_scores(parser, variant):
    study = find_study(bias_record(parser).study)
    layer = study.best_layer(variant)
    return layer, study.sentence_scores(variant, layer, study.probe_sentences(variant))


def difference(bias):
    gap = 100 * (bias.against_parser - bias.against_gold)
    return f"{gap:+.1f} ({100 * bias.low:z.1f} to {100 * bias.high:z.1f})".replace("-", "−")


def manual():
    return (APP_ROOT / "docs" / "parser.md").read_text(encoding="utf-8")


def test_bias_is_the_gap_between_the_two_references():
    probe = Probe.linear(np.eye(WIDTH, dtype=np.float16), np.ones(WIDTH, np.float32))
    found = compare_references(PAPER, probe, 0, [exact_embedding(OTHER, WIDTH)], [GOLD], [OTHER])
    assert found.bias()[1:] == pytest.approx((1, 2 / 3, 1 / 3, 1 / 3), abs=1e-5)


def test_translations_that_fare_alike_do_not_narrow_the_interval():
    found, ids = [3, 4, 5, 6, 7, 8, 9, 10], "abcdefgh"
    once = comparison(found, ids).bias()
    assert comparison(found * 12, ids * 12).bias() == once
    unrelated = comparison(found * 12, list(map(str, range(96)))).bias()
    assert once.low < unrelated.low < 0.15 < unrelated.high < once.high


def test_a_language_is_scored_on_its_own_sentences():
    both = comparison([7, 7, 4, 4], "abab")
    assert both.bias(np.array([False, False, True, True])) == (3, 0.4, 0.5, -0.1, -0.1)
    assert both.bias() == (3, 0.55, 0.5, 0.05, 0.05)


def test_a_test_sentence_whose_translation_either_side_saw_is_refused():
    graphs = tuple(replace(GOLD, id=name) for name in "abab")
    alike = Corpus("two", graphs, ("train", "test", "train", "test"), ("",) * 4, "mul")
    study_splits = {"train": [0, 2], "dev": [], "test": [1, 3]}
    check_held_out(alike, study_splits, [1, 3])
    with pytest.raises(ProbingError, match="sentence b of two, or a translation"):
        check_held_out(replace(alike, splits=("train", "test", "test", "dev")), study_splits, [1])
    with pytest.raises(ProbingError, match="sentence b of two, or a translation"):
        check_held_out(alike, {"train": [0, 3], "dev": [], "test": [1, 2]}, [1])


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("parser", PARSERS, ids=lambda parser: parser.language.code)
def test_the_stored_bias_is_of_the_shipped_probes_and_is_in_the_docs(parser, variant):
    bias = bias_record(parser).pooled[variant]
    layer, scores = stored_test_scores(parser, variant)
    assert bias.layer == layer
    uuas = scores["found"].sum() / scores["edges"].sum()
    assert bias.against_gold == pytest.approx(uuas, abs=5e-4)
    both = f"{100 * bias.against_parser:.1f} | {100 * bias.against_gold:.1f}"
    study = bias_record(parser).study
    assert f"| `{study}` | `{variant}` | {layer} | {both} | {difference(bias)} |" in manual()


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_languages_score_against_gold_is_the_studys_own(variant):
    by_language = bias_record(MULTILINGUAL).by_language
    assert list(by_language) == list(parts_of(PUD))
    layer, scores = stored_test_scores(MULTILINGUAL, variant)
    for place, variants in enumerate(by_language.values()):
        own = scores["sentence"] // SENTENCES_OF_A_LANGUAGE == place
        uuas = scores["found"][own].sum() / scores["edges"][own].sum()
        assert (variants[variant].layer, own.sum()) == (layer, 200)
        assert variants[variant].against_gold == pytest.approx(uuas, abs=1e-3)


def test_each_languages_differences_are_in_the_docs():
    assert bias_record(ENGLISH_ONLY).by_language == {}
    for language, variants in bias_record(MULTILINGUAL).by_language.items():
        cells = " | ".join(difference(variants[variant]) for variant in VARIANTS)
        assert f"| {language.name} | {cells} |" in manual()


def note(code, variant, study="pud-mbert"):
    probes = replace(load_probes(multilingual_study()), study=study)
    sentence = replace(Sentence.of(GOLD), graph=None, language=Language(code))
    return multilingual_accuracy(sentence, probes, variant)


def test_the_note_quotes_the_figures_of_the_language_and_probe_at_hand():
    bias = bias_record(MULTILINGUAL).by_language[Language("tr")]["near"]
    assert (
        f"on the Turkish test sentences, at layer {bias.layer}, this probe scores "
        f"{bias.against_parser:.1%} against the parser and {bias.against_gold:.1%} against gold"
    ) in note("tr", "near")
    assert "the shipped probe scores" in note("tr", "near", study="mine")


def test_the_note_claims_no_figure_for_what_was_not_measured():
    pooled = bias_record(MULTILINGUAL).pooled["paper"]
    assert (
        f"over the 12 languages that it learned, at layer {pooled.layer}, this probe scores "
        f"{pooled.against_parser:.1%}"
    ) in note("it", "paper")
    assert note("de", "attention").endswith("and may share its errors.")
