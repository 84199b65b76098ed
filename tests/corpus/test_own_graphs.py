"""The user's own graphs: the constructors, JSON Lines and Newick. Enhanced UD too."""

import json
from dataclasses import replace

import conllu
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing import Graph, ProbingError
from probing.corpus.enhanced import write_enhanced
from probing.corpus.json_lines import write_json_line
from probing.corpus.newick import write_newick
from probing.formalisms import read_as, remarks_on
from probing.structural.decode import reference_edges, reference_phrases
from probing.study.source import Corpus, load_corpus

SEEDED = settings(derandomize=True, deadline=None, max_examples=100)
# Model-labelled.
GAPPED = """# sent_id = gap
1	Ann	_	PROPN	_	_	2	nsubj	2:nsubj	_
2	likes	_	VERB	_	_	0	root	0:root	_
3	tea	_	NOUN	_	_	2	obj	2:obj	_
4	Bo	_	PROPN	_	_	2	conj	4.1:nsubj	_
4.1	likes	_	VERB	_	_	_	_	0:root|2:conj:and	_
5	milk	_	NOUN	_	_	4	orphan	3:conj|4.1:obj	_
"""


def whole(graph):
    return replace(graph, line=0, **{"basic": None} if hasattr(graph, "basic") else {})


def test_the_constructors_agree():
    path = nx.DiGraph([("a", "b"), ("b", "c")])
    graphs = [
        Graph.from_heads("abc", np.array([0, 1, 2])),
        Graph.from_edges(["a", "b", "c"], np.array([[0, 1], [1, 2]])),
        Graph.from_networkx(path),
        Graph.from_networkx(path.to_undirected(), root="a"),
    ]

    for graph in graphs:
        assert (graph.words, graph.root) == (("a", "b", "c"), 0)
        assert [edge[:2] for edge in graph.edges] == [(0, 1), (1, 2)]


def test_networkx_nodes_that_are_no_words_count_in_distances():
    family = nx.Graph([("top", "x"), ("top", "pair"), ("pair", "y"), ("pair", "z")])

    tree = Graph.from_networkx(family, ["y", "x", "z"], "top", kind="hierarchy")

    assert tree.distances().tolist() == [[0, 3, 2], [3, 0, 3], [2, 3, 0]]
    assert reference_phrases(tree) == [(0, 2)]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"words": "ab"}, "`words`"),
        ({"words": ["a", " "]}, "blank"),
        ({"edges": [[0, "1"]]}, "`edges`"),
        ({"edges": [[0, 1.0, 2, 3]]}, "`edges`"),
        ({"edges": [[0, 1], [1, 2]]}, "no node 2"),
        ({"edges": [[0, 1], [0, -1]]}, "no node -1"),
        ({"edges": [], "root": 0, "kind": "dependency"}, "no path joins"),
        ({"nodes": ["stray"]}, "no path joins"),
        ({"edges": [[0, 1], [1, 0]]}, "`root`"),
        ({"tags": ["X"]}, "1 tags for 2 words"),
        ({"kind": "tree"}, "no kind of graph"),
        ({"kind": "constituency"}, "leaves"),
        ({"kind": "dependency", "edges": [[0, 1], [0, 1]]}, "one head"),
        ({"edges": None, "edge": [[0, 1]]}, "`edges` is missing; the line has 'words', 'edge'"),
    ],
)
def test_a_bad_json_line_is_skipped_with_its_fault(fields, named):
    good = {"words": ["a", "b"], "edges": [[0, 1]]}

    reading = read_as("\n".join(map(json.dumps, [good, good | fields, good])))

    assert [graph.line for graph in reading.graphs] == [1, 3]
    assert [(line, named in reason) for line, reason in reading.skipped] == [(2, True)]


@pytest.mark.parametrize("heads", [[2], [1, 2], [0, 3], [0, -1], [0, 1.5]])
def test_bad_heads_are_refused(heads):
    with pytest.raises(ProbingError, match="head"):
        Graph.from_heads(["a", "b"], heads)


NAMES = st.lists(
    st.text("ab '(:;é\"", min_size=1, max_size=4).filter(str.strip), min_size=2, max_size=8
)


@SEEDED
@given(NAMES, st.data())
def test_any_graph_survives_json_lines(words, data):
    size = len(words) + 1
    edges = [(data.draw(st.integers(0, node - 1)), node, "r") for node in range(1, size)]
    edges += data.draw(st.lists(st.tuples(*[st.integers(0, size - 1)] * 2), max_size=3))
    graph = Graph.from_edges(words, edges, 0, ["extra"], id="7")

    assert list(map(whole, read_as(write_json_line(graph)).graphs)) == [graph]


def word_edges(graph):
    places = [anchor.word for anchor in graph.anchors]
    return [(places[left], places[right]) for left, right in reference_edges(graph)]


def test_loose_words_stay_in_the_sentence_and_are_no_anchors():
    words = ["The", "owl", "is", "often", "hunting", "for", "mice", "."]
    edges = [(0, 1, "BV"), (4, 1, "ARG1"), (3, 4, "ARG1"), (4, 6, "ARG2")]
    network = nx.DiGraph()
    network.add_nodes_from(words)
    network.add_edges_from((words[a], words[b], {"label": label}) for a, b, label in edges)

    for graph in (Graph.from_edges(words, edges), Graph.from_networkx(network)):
        assert graph.words == tuple(words)
        assert [anchor.word for anchor in graph.anchors] == [0, 1, 3, 4, 6]
        assert word_edges(graph) == [(0, 1), (1, 4), (3, 4), (4, 6)]
        assert graph.depths().tolist() == [2, 1, 1, 0, 1]
        loose, tops = remarks_on([graph])
        assert "3 of 8" in loose
        assert "most dependents" in tops
    assert Graph.from_edges(words, edges, root=6).depths().tolist() == [3, 2, 2, 1, 0]


def test_separate_parts_are_all_kept_and_gain_no_scored_edge():
    graph = Graph.from_edges(list("abcdef"), [(1, 0), (4, 3), (4, 5)])

    assert word_edges(graph) == [(0, 1), (3, 4), (4, 5)]
    assert graph.depths().tolist() == [3, 2, 1, 0, 1]
    assert any("separate parts" in remark for remark in remarks_on([graph]))
    lone_top = Graph.from_edges(list("abc"), [(1, 2)], root=0)
    assert (word_edges(lone_top), lone_top.depths().tolist()) == ([(1, 2)], [0, 2, 3])


def test_a_phrase_tree_in_parts_is_not_joined():
    with pytest.raises(ProbingError, match="no path joins"):
        Graph.from_edges(["a", "b"], [(2, 0), (3, 1)], 2, ["X", "Y"], kind="constituency")


@SEEDED
@given(NAMES, st.data())
def test_any_loose_graph_keeps_its_edges_and_survives_json_lines(words, data):
    ends = st.integers(0, len(words) - 1)
    pairs = data.draw(st.sets(st.tuples(ends, ends).filter(lambda pair: pair[0] < pair[1])))
    graph = Graph.from_edges(words, pairs, data.draw(st.none() | ends))

    assert word_edges(graph) == sorted(pairs)
    assert list(map(whole, read_as(write_json_line(graph)).graphs)) == [graph]


def test_a_connected_graph_keeps_the_fingerprint_of_earlier_studies():
    graphs = [
        Graph.from_edges(["a", "b", "c"], [(1, 0, "x"), (3, 1), (3, 2)], nodes=["top"]),
        Graph.from_edges(["a", "b", "c"], [(0, 1), (2, 1)], root=2, tags=["X", "Y", "Z"]),
        Graph.from_edges(["a"], []),
    ]

    assert (
        Corpus("own", tuple(graphs), ("all",) * 3, ("own",) * 3, "und").fingerprint
        == "5e472c038ef6e307fd98"
    )


def test_a_custom_graph_of_leaves_is_told_which_kind_to_give():
    leaves = Graph.from_edges(["a", "b"], [(2, 0), (2, 1)], nodes=["top"])

    [remark] = remarks_on([leaves])

    assert all(word in remark for word in ("leaves", "`kind`", "constituency", "hierarchy"))
    assert remarks_on([replace(leaves, kind="hierarchy"), Graph.from_edges(["a"], [])]) == []


def test_json_lines_pass_over_extra_fields_and_nulls():
    line = {"text": "a b", "words": ["a", "b"], "edges": [[1, 0, None]], "root": 1.0}
    line |= dict.fromkeys(["nodes", "tags", "kind", "id"])

    [graph] = read_as(json.dumps(line)).graphs

    assert whole(graph) == Graph.from_edges(["a", "b"], [(1, 0)])


@pytest.mark.parametrize(("right", "wrong"), [("words", "tokens"), ("edges", "egdes")])
def test_a_field_that_is_misspelt_throughout_is_named(right, wrong):
    line = json.dumps({"words": ["a", "b"], "edges": [[0, 1]]}).replace(right, wrong)

    [(_, reason)] = read_as(line).skipped

    assert f"`{right}` is missing" in reason
    assert wrong in reason


def test_newick_leaves_have_no_order():
    texts = "[&R]((b:0.1,c_d:0.2)0.9:1,[note]a,(e,f));", "[&R] (\n(f,e),\na:1.0,\n('c d',b)0.9\n);"

    first, second = (read_as(text).graphs[0] for text in texts)

    assert first == second
    assert (first.kind, first.words) == ("hierarchy", ("a", "b", "c d", "e", "f"))
    assert reference_phrases(first) == [(1, 2), (3, 4)]


@SEEDED
@given(
    NAMES.map(lambda names: sorted(set(names))).filter(lambda names: len(names) > 1), st.randoms()
)
def test_any_hierarchy_survives_newick(words, random):
    tops, edges, inner = list(range(len(words))), [], []
    while len(tops) > 1:
        random.shuffle(tops)
        count, parent = random.randint(2, len(tops)), len(words) + len(inner)
        edges += [(parent, child) for child in tops[:count]]
        tops, inner = [*tops[count:], parent], [*inner, ""]
    tree = Graph.from_edges(words, edges, nodes=inner, kind="hierarchy")

    [back] = read_as(write_newick(tree)).graphs

    assert back.words == tree.words
    assert np.array_equal(back.distances(), tree.distances())


@pytest.mark.parametrize(
    "bad",
    ["((a,b),c;", "(a,b),c);", "(a,b)(c,d);", "(a,,b);", "a;", "(" * 999 + "a" + ")" * 999 + ";"],
)
def test_a_bad_newick_tree_is_skipped_with_its_line(bad):
    reading = read_as(f"((a,b),c);\n{bad}\n((a,b),c);")

    assert ([graph.line for graph in reading.graphs], [s.line for s in reading.skipped]) == (
        [1, 3],
        [2],
    )


def test_the_enhanced_graph_is_read_only_on_request():
    basic, enhanced = (read_as(GAPPED, kind).graphs[0] for kind in (None, "enhanced"))

    assert (basic.kind, len(basic.nodes)) == ("dependency", 5)
    assert (enhanced.words, enhanced.nodes[5].words) == (basic.words, ())
    assert enhanced.distances()[4].tolist() == [3, 2, 1, 2, 0]


def test_the_enhanced_graph_is_written_whole_with_or_without_its_basic_tree():
    graph = read_as(GAPPED, "enhanced").graphs[0]

    [given], [written] = conllu.parse(GAPPED), conllu.parse(write_enhanced(graph))

    for column in ("id", "form", "head", "deprel", "deps"):
        assert [row[column] for row in written] == [row[column] for row in given]
    assert read_as(write_enhanced(whole(graph))).graphs == [replace(graph, basic=None)]


@pytest.mark.parametrize(("deps", "named"), [("_", "basic tree"), ("9:obj", "no row's id")])
def test_a_bad_deps_cell_is_located(deps, named):
    [(line, reason)] = read_as(GAPPED.replace("2:obj", deps), "enhanced").skipped

    assert (line, named in reason) == (4, True)


def test_another_notation_is_not_read_as_enhanced():
    with pytest.raises(ProbingError, match="holds phrase trees"):
        read_as("(S (NP Owls) (VP hunt))", "enhanced")


def test_ewts_enhanced_graphs_read_back_whole(corpora):
    graphs = load_corpus(corpora / "ud-ewt" / "en_ewt-ud-test.conllu", kind="enhanced").graphs

    back = read_as("".join(map(write_enhanced, graphs)), "enhanced").graphs

    assert len(graphs) == 2077
    assert list(map(whole, back)) == list(map(whole, graphs))
