"""The shipped parser, on its own model."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from probing.annotate.parser.reference import SHIPPED, ReferenceParser
from probing.annotate.parser.text import split_text
from probing.corpus.conll import read_conll, write_conllu
from probing.corpus.graph import UNIVERSAL_TAGS
from probing.corpus.reading import read_text
from probing.corpus.scheme import scheme_of
from probing.encoders.checkpoint import DEFAULT_MODEL, DEFAULT_REVISION
from probing.encoders.loading import load_encoder
from probing.errors import ProbingError
from tools.parser.scores import score_trees

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def parser():
    return ReferenceParser.load()


@pytest.fixture(scope="module")
def bert():
    return load_encoder(DEFAULT_MODEL)


def noise(length, seed=0, scale=1.0):
    return scale * np.random.default_rng(seed).standard_normal((13, length, 768), np.float32)


def assert_one_tree(tree, words, parser):
    # The reader refuses cycles and second roots.
    (read,) = read_conll(write_conllu(tree)).graphs
    assert read.words == tuple(words)
    assert len(tree.edges) == len(words) - 1
    assert {edge.label for edge in tree.edges} <= set(parser.labels) - {"root"}
    assert set(tree.upos) <= UNIVERSAL_TAGS


@pytest.mark.parametrize(
    "analysis",
    [
        "The/DET/3/det old/ADJ/3/amod baker/NOUN/4/nsubj sleeps/VERB/0/root in/ADP/7/case "
        "her/PRON/7/nmod:poss garden/NOUN/4/obl ./PUNCT/4/punct",
        # The copula is no head, and every conjunct hangs from the first.
        "Owls/NOUN/3/nsubj are/AUX/3/cop quiet/ADJ/0/root ,/PUNCT/5/punct quick/ADJ/3/conj "
        "and/CCONJ/7/cc clever/ADJ/3/conj ./PUNCT/3/punct",
        "The/DET/2/det lamp/NOUN/4/nsubj:pass was/AUX/4/aux:pass broken/VERB/0/root "
        "by/ADP/7/case a/DET/7/det child/NOUN/4/obl:agent ./PUNCT/4/punct",
    ],
)
def test_known_trees(parser, bert, analysis):
    rows = [word.split("/") for word in analysis.split()]
    words = [row[0] for row in rows]
    conllu = write_conllu(parser.parse(words, bert.encode([words])[0]))
    found = [line.split("\t") for line in conllu.strip().splitlines()[1:]]
    assert [[row[1], row[3], row[6], row[7]] for row in found] == rows


def test_odd_text_gives_one_tree_a_sentence(parser, bert):
    texts = [
        "Owls",
        "?!",
        ", ; ,",
        "the the the",
        "猫头鹰在夜里捕猎。",
        "هل تصطاد البومة؟",
        "🦉 \ufffd [SEP]",
    ]
    sentences = [words for text in texts for words in split_text(text)]
    sentences.append(("Owls", "hunt", ".", "Bats", "fly", ".", "Mice", "hide", "."))
    trees = parser.parse_many(sentences, bert.encode(sentences))
    for words, tree in zip(sentences, trees, strict=True):
        assert_one_tree(tree, words, parser)


@pytest.mark.parametrize("scale", [0, 1, 1000])
@pytest.mark.parametrize("length", [1, 2, 3, 17, 200])
def test_any_vectors_give_one_tree(parser, length, scale):
    words = ["a"] * length
    assert_one_tree(parser.parse(words, noise(length, scale=scale)), words, parser)


def test_threads_and_batches_get_the_same_trees(parser):
    sentences = [["a"] * length for length in range(1, 25)]
    vectors = [noise(len(words), seed=len(words)) for words in sentences]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(parser.parse, sentences, vectors))
    assert alone == parser.parse_many(sentences, vectors)


def test_wrong_input_is_refused(parser):
    with pytest.raises(ProbingError, match=r"\(13, 3, 768\), expected \(13, 2, 768\)"):
        parser.parse(["a", "b"], noise(3))
    with pytest.raises(ProbingError, match="no words"):
        parser.parse([], noise(0))
    with pytest.raises(ProbingError, match="NaN"):
        parser.parse(["a"], noise(1, scale=np.nan))
    with pytest.raises(ProbingError, match=r"bert-base-uncased.*not other/model"):
        parser.check_model(replace(parser.card, name="other/model"))


def test_what_is_shipped(parser):
    assert (parser.card.name, parser.card.revision) == (DEFAULT_MODEL, DEFAULT_REVISION)
    assert (parser.language, scheme_of(parser.labels)) == ("en", "ud")
    assert "root" in parser.labels
    assert not any("|" in label or label.isupper() for label in parser.labels)
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 6_000_000
    assert parser.scores["test"]["gold_words"]["uas"] >= 0.92
    assert parser.scores["test"]["gold_words"]["las"] >= 0.89


def test_live_scores_are_near_the_stored_ones(parser, bert, corpora):
    gold = read_conll(read_text(corpora / "ud-ewt" / "en_ewt-ud-dev.conllu")).graphs[::25]
    sentences = [graph.words for graph in gold]
    live = score_trees(gold, parser.parse_many(sentences, bert.encode(sentences)))
    for measure in ("upos", "uas", "las"):
        assert live[measure] == pytest.approx(parser.scores["dev"]["gold_words"][measure], abs=0.03)


@pytest.mark.parametrize("fault", ["missing", "format", "cut short", "other classes"])
def test_a_damaged_parser_says_how_to_rebuild_it(tmp_path, fault):
    folder = shutil.copytree(SHIPPED, tmp_path / "parser")
    meta = json.loads((folder / "parser.json").read_text())
    weights = folder / "weights.safetensors"
    if fault == "missing":
        weights.unlink()
    elif fault == "cut short":
        weights.write_bytes(weights.read_bytes()[:5000])
    elif fault == "format":
        meta["format"] += 1
    else:
        meta["classes"]["parser"]["2"]["made-up"] = 1
    (folder / "parser.json").write_text(json.dumps(meta))
    with pytest.raises(ProbingError, match=r"Cannot load the parser.*parser\.train"):
        ReferenceParser.load(folder)
