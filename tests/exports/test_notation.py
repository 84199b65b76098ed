from dataclasses import replace

import conllu
import penman
import pytest

import probing
from probing.corpus.conll import write_conllu
from probing.corpus.formats import read_graphs
from probing.corpus.graph import Graph
from probing.exports.notation import probe_conllu, written_reference
from probing.figures.sentence_tree import tree_svg
from probing.sentence.pipelines import Pipeline
from probing.sentence.sentences import Sentence
from tests.sentence_support import AMR, MARKUP, exact_analysis

pytestmark = pytest.mark.slow

TREE = Graph.from_heads(
    ["“", "New York", "#", "_", "."], [3, 3, 0, 3, 3], ["punct", "nsubj", "root", "obj", "punct"]
)


def only(text):
    reading = read_graphs(text)
    assert (len(reading.graphs), reading.skipped) == (1, [])
    return reading.graphs[0]


@pytest.mark.parametrize(("source", "name"), [(MARKUP, "conllu"), (AMR, "penman")])
def test_the_reference_loads_again_to_the_same_result(source, name, tmp_path):
    first = probing.probe_sentence(source)
    first.save(tmp_path, name)
    text = (tmp_path / f"reference.{name}").read_text(encoding="utf-8")
    before, after = first.to_dict(), probing.probe_sentence(text).to_dict()
    for field in ("words", "reference_edges", "reference_depths", "probe_edges", "uuas"):
        assert before[field] == after[field]
    assert "not gold" in text
    assert len({"conllu": conllu.parse, "penman": penman.loads}[name](text)) == 1


def test_a_comment_says_whose_tree_it_is():
    gold = exact_analysis(TREE)
    parsed = replace(gold, sentence=Sentence(TREE.words))
    spacy = replace(gold, sentence=Sentence(TREE.words, pipeline=Pipeline("/a/de\nx", "de", "ud")))
    for analysis, origin, note in (
        (gold, "gold", "the tree that came with the input, unchanged"),
        (parsed, "parser", "predicted by Parsescope's parser; not gold"),
        (spacy, "parser", "predicted by the spaCy pipeline de x; not gold"),
        (replace(gold, reattached={0}), "corrected", "the given tree, as corrected by a user"),
        (replace(parsed, reattached={0}), "corrected", "the tree of Parsescope's parser, as corr"),
    ):
        text = written_reference(analysis)
        assert text.startswith(f"# tree_origin = {origin}\n# tree_note = {note}")
        assert (only(text).words, only(text).edges) == (TREE.words, TREE.edges)
        again = exact_analysis(only(text))
        assert ("Gold tree" in tree_svg(again.view())) == (origin == "gold")
        for saved in (written_reference(again), write_conllu(only(text))):
            assert only(saved).origin == origin


@pytest.mark.parametrize("rooted", [True, False])
def test_the_probes_tree_loads_with_the_edges_that_were_scored(rooted):
    view = exact_analysis(TREE, Graph.from_heads(TREE.words, [2, 4, 4, 0, 4])).view(1)
    text = probe_conllu(view if rooted else replace(view, depths=None))
    assert exact_analysis(only(text)).reference_edges == view.edges == [(1, 3), (2, 3)]
    assert (only(text).root, "no root" in text) == ((3, False) if rooted else (1, True))
    assert text.startswith("# tree_origin = probe\n")


def test_punctuation_alone_still_makes_a_tree():
    marks = Graph.from_heads(["?", "!"], [0, 1], upos=["PUNCT"] * 2)
    assert only(probe_conllu(exact_analysis(marks).view(1))).words == marks.words
