"""The multilingual parser: what it was trained on, and what it makes of a file."""

import json

import pytest

from probing.annotate.parser.files import choose_parser, parse_file_text
from probing.annotate.parser.reference import shipped_parser
from probing.annotate.parser.shipped import (
    ENGLISH_ONLY,
    LANGUAGES_FILE,
    MULTILINGUAL,
    measured_languages,
)
from probing.annotate.parser.splitter import shipped_splitters
from probing.annotate.parser.tokens import text_of
from probing.corpus.conll import read_conll
from probing.corpus.language import ENGLISH, MANY, Language
from probing.corpus.named import PUD, parts_of
from probing.study.source import load_corpus
from tools.parser.train_multilingual import evaluate, read_treebank

pytestmark = pytest.mark.slow

GERMAN = "Die Katze schläft im Garten. "
OWLS = "The owl hunts small mice at night. "


@pytest.fixture(scope="module")
def parser():
    return shipped_parser(MULTILINGUAL)


@pytest.fixture(scope="module")
def encoder(parser):
    return parser.encoder()


def test_every_language_has_scores_and_a_way_to_be_split():
    assert set(measured_languages()) == set(parts_of(PUD)) == {*shipped_splitters(), ENGLISH}


def test_no_translation_of_a_test_sentence_is_trained_on(corpora, parser):
    treebanks = [read_treebank(name) for name in parts_of(PUD).values()]
    ids = {
        split: [one.graph.id for treebank in treebanks for one in treebank[split]]
        for split in ("train", "dev", "test")
    }
    assert set(ids["test"]).isdisjoint(ids["train"] + ids["dev"])
    studied = load_corpus("pud-de")
    tested = {
        g.id for g, split in zip(studied.graphs, studied.splits, strict=True) if split == "test"
    }
    assert set(ids["test"]) == tested
    assert parser.training["sentences"] == len(ids["train"]) == 12 * len(set(ids["train"]))


def test_the_stored_scores_are_those_of_the_shipped_files(corpora, parser, encoder):
    """Turkish, which has the fewest word pieces to encode."""
    turkish, dev = Language("tr"), read_treebank("pud-tr")["dev"]
    text = (corpora / PUD / "tr_pud-ud-test.conllu").read_text(encoding="utf-8")
    assert all(f"# text = {text_of(one.tokens).strip()}\n" in text for one in dev)
    stored = json.loads((MULTILINGUAL.folder / LANGUAGES_FILE).read_bytes())["tr"]["dev"]
    for setting, scores in evaluate(parser, encoder, dev, turkish, shipped_splitters()).items():
        assert scores == pytest.approx(stored[setting], abs=0.003)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (OWLS, None, ENGLISH_ONLY),
        (GERMAN, None, MULTILINGUAL),
        (GERMAN, ENGLISH, ENGLISH_ONLY),
        (OWLS + GERMAN, None, MULTILINGUAL),
        (OWLS * 20 + GERMAN, None, ENGLISH_ONLY),
        (OWLS * 20 + GERMAN, MANY, MULTILINGUAL),
        (OWLS * 400 + GERMAN * 400, None, MULTILINGUAL),
    ],
    ids=range(7),
)
def test_a_file_has_one_parser_and_a_stray_sentence_does_not_change_it(text, language, expected):
    assert choose_parser(text, language) == (expected, [])


def test_unmeasured_languages_and_poor_splitting_are_noted():
    (italian,) = choose_parser("Il gatto mangia il pesce nella cucina.", None)[1]
    (chinese,) = choose_parser("猫喜欢鱼。", None)[1]
    assert "unmeasured" in italian
    assert f"{1 - measured_languages()[Language('zh')].words:.0%}" in chinese


def test_a_contraction_is_written_as_a_range_and_read_back(parser, encoder):
    (conllu,) = parse_file_text(GERMAN, encoder, parser)
    assert f"# text = {GERMAN.strip()}\n" in conllu
    assert "\n4-5\tim" + "\t_" * 8 + "\n4\tin\t" in conllu
    (tree,) = read_conll(conllu).graphs
    assert [(tree.words[a], tree.words[b], label) for a, b, label in tree.edges] == [
        ("Katze", "Die", "det"),
        ("schläft", "Katze", "nsubj"),
        ("Garten", "in", "case"),
        ("Garten", "dem", "det"),
        ("schläft", "Garten", "obl"),
        ("schläft", ".", "punct"),
    ]
    assert list(parse_file_text(conllu, encoder, parser)) == [conllu]
