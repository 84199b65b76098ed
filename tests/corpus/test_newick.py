"""Newick as its standard has it. The trees are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing import Graph
from probing.corpus.formats import detect_format, read_graphs
from probing.corpus.newick import read_newick, write_newick
from probing.structural.decode import reference_phrases

SEEDED = settings(derandomize=True, deadline=None, max_examples=60)


def only_tree(text):
    reading = read_graphs(text)
    assert (reading.format, reading.skipped) == ("newick", [])
    [tree] = reading.graphs
    return tree


@pytest.mark.parametrize(
    "text",
    [
        "((barn_owl,snowy_owl),crow);",
        "((barn owl,snowy owl),crow);",
        "((barn owl, snowy owl), crow);\n",
        "(('barn owl','snowy owl'),crow);",
        "(\n  (barn owl,\n   snowy owl),\n  crow\n);",
        "# Birds\r\n(\r\n(barn_owl,\r\nsnowy_owl),\r\ncrow)\r\n;",
        "[It's a tree; of birds\n(three)]\n((barn_owl[a [b], c],\nsnowy_owl),crow);\n[The end]",
        "((barn_owl : 1e-3, snowy_owl:2):1, crow:3):0;",
        "((barn_owl:0.0,snowy_owl:0.0):0.0,crow:0.0):0.0;",
        "((barn_owl:1,snowy_owl:1),crow:2);",
        "((barn_owl,snowy_owl),crow)",
    ],
)
def test_every_spelling_gives_the_same_tree(text):
    tree = only_tree(text)

    assert tree.words == ("barn owl", "crow", "snowy owl")
    assert reference_phrases(tree) == [(0, 2)]


def test_a_line_that_looks_like_a_phrase_does_not_decide():
    assert only_tree("(\n(A,\nB),\n(C,\nD)\n);").words == ("A", "B", "C", "D")


@pytest.mark.parametrize(
    "prose",
    ["(see Smith, 2019);\nOwls hunt.", "(Owls, too) hunt at night;\nmice do not.", "(a, b)"],
)
def test_prose_is_not_newick(prose):
    assert detect_format(prose) is None


def test_a_quoted_underscore_stays_and_survives_writing():
    tree = only_tree("(('a_b',c_d),'Ural''s owl');")

    assert tree.words == ("Ural's owl", "a_b", "c d")
    assert only_tree(write_newick(tree)) == tree


def test_a_branch_of_length_zero_is_no_group():
    ways = (
        "(((a:1,b:1):0,c:1):1,d:0);",
        "((a:1,(b:1,c:1)95:0.0e0):1,d:1);",
        "(((a,b):0,c),d);",
        "((a,b,c),d);",
    )

    assert len({only_tree(text) for text in ways}) == 1
    assert reference_phrases(only_tree(ways[0])) == [(0, 1, 2)]


@pytest.mark.parametrize(
    "bad", ["((a\nb),c);", "((a:1 b:2),c);", "((Ural's owl,Pel's owl),c);", "(('a' 'b'),c);"]
)
def test_a_missing_comma_or_a_stray_quote_joins_no_names(bad):
    reading = read_newick(bad)

    assert reading.graphs == []
    assert "comma is missing" in reading.skipped[0].reason


@SEEDED
@given(st.integers(4, 9), st.sampled_from(["", ":0.5"]), st.randoms())
def test_an_unrooted_tree_is_refused_however_it_is_written(leaves, length, random):
    parts = [f"leaf{number}{length}" for number in range(leaves)]
    while len(parts) > 3:
        random.shuffle(parts)
        parts = [f"({parts[0]},{parts[1]}){length}", *parts[2:]]
    three_way = f"({','.join(parts)});"
    two_way = f"({parts[0]},({parts[1]},{parts[2]}));"

    for text in (three_way, f"[&U] {three_way}", f"[&u]{two_way}"):
        reading = read_graphs(text)
        assert reading.graphs == []
        assert "unrooted" in reading.skipped[0].reason
    assert len(only_tree(f"[&R] {three_way}").words) == leaves


@pytest.mark.parametrize("text", ["(a,b,(c,d))birds;", "(a,b,(c,d,e));", "(a,b,c,(d,e));"])
def test_a_classification_may_have_many_branches_at_its_top(text):
    assert len(reference_phrases(only_tree(text))) == 1


def test_a_written_tree_says_that_its_three_way_top_is_a_root():
    edges = [(4, 0), (4, 1), (4, 5), (5, 2), (5, 3)]
    tree = Graph.from_edges(list("abcd"), edges, nodes=["", ""], kind="hierarchy")

    assert write_newick(tree) == "[&R] (a,b,(c,d));\n"
