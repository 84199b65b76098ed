import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.corpus.amr import with_node_words
from probing.corpus.amr.sentence import split_words, with_sentence
from probing.errors import ProbingError
from tests.amr_support import WANTS, read_one


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("The owl wants to go.", "The owl wants to go ."),
        ("“I can’t,” said Dr. O'Neill's son.", "“ I ca n’t , ” said Dr. O'Neill 's son ."),
        ("It cost $1,200.50 (or 5%) in the U.S.", "It cost $ 1,200.50 ( or 5 % ) in the U.S."),
        ("Wait... re-read it—now!", "Wait ... re-read it — now !"),
        ("We cannot call f(x), 'dear'", "We can not call f(x) , ' dear '"),
        ("The owl 's friend did n't go -- no .", "The owl 's friend did n't go -- no ."),
        ("owl 's <i> nest </i> @-@ like", "owl 's <i> nest </i> @-@ like"),
        ("Well, it works !", "Well , it works !"),
        ("Zoe\u0308's owl", "Zoë 's owl"),
    ],
)
def test_sentences_are_split_into_words(sentence, words):
    assert split_words(sentence) == tuple(words.split())


@given(st.text("ab'.,()\"n t-—$"))
def test_splitting_keeps_every_character(sentence):
    words = split_words(sentence)
    assert all(words)
    assert "".join(words) == sentence.replace(" ", "")


def test_a_graph_is_given_its_sentence():
    assert with_sentence(read_one("(o / owl)"), "An owl!").words == ("An", "owl", "!")
    with pytest.raises(ProbingError, match="sentence is empty"):
        with_sentence(read_one("(o / owl)"), "  ")


def test_markers_wait_for_the_sentence_and_are_checked_against_it():
    graph = read_one("(o / owl~e.1)")
    assert with_sentence(graph, "Look, owls").words == ("Look,", "owls")
    with pytest.raises(ProbingError, match="'owl' is aligned to word 1"):
        with_sentence(graph, "Owls")


def test_one_node_is_corrected_and_cleared():
    graph = with_node_words(read_one(WANTS), 1, [1, 0, 1])
    assert [node.words for node in graph.nodes] == [(), (0, 1), ()]
    assert [anchor.node for anchor in graph.anchors] == [1]
    assert with_node_words(graph, 1, []) == read_one(WANTS)


@pytest.mark.parametrize(
    ("node", "words", "message"),
    [(3, [0], "no node 3"), (-1, [0], "no node -1"), (0, [6], "0 to 5"), (0, [-1], "0 to 5")],
)
def test_a_correction_out_of_range_is_refused(node, words, message):
    with pytest.raises(ProbingError, match=message):
        with_node_words(read_one(WANTS), node, words)
