import pytest

from probing.formalisms import read_as
from probing.sentence.openings import kind_of, opening_for
from probing.study.store import CorpusCard


def corpus(kind, language="en"):
    return CorpusCard("toy", kind, language, "ud", "", {}, 1, 1.0, 0)


@pytest.mark.parametrize("kind", ["dependency", "amr", "constituency"])
def test_each_kind_opens_on_an_example_of_its_own(kind):
    text, structure = opening_for(corpus(kind))
    assert (kind_of(text), structure) == (kind, None)


def test_the_enhanced_example_has_more_edges_than_a_tree():
    [graph] = read_as(*opening_for(corpus("enhanced"))).graphs
    assert (graph.kind, len(graph.words), len(graph.edges)) == ("enhanced", 6, 7)


def test_a_study_of_another_language_opens_on_that_language():
    assert opening_for(corpus("dependency", "de")) != opening_for(corpus("dependency"))
