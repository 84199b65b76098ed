import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.plain import structural as plain
from probing.corpus.formats import read_file
from probing.corpus.graph import Graph
from probing.structural import decode, scores
from probing.structural.gold import Gold
from probing.structural.probe import squared_distances, squared_norms
from probing.structural.readers import corpus_score
from probing.structural.structures import Depths, Links
from tests.support import exact_embedding, random_tree, toy_graphs

MEASURES = ("uuas", "dspr", "root", "nspr")


def all_scores(graphs, points):
    gold = Gold(graphs)
    found = scores.score(
        gold, lambda group: Links(squared_distances(group.stack(points)), group.kept)
    )
    found |= scores.score(
        gold, lambda group: Depths(squared_norms(group.stack(points)), group.kept)
    )
    return [float(corpus_score(measure, found)) for measure in MEASURES]


def test_exactly_embedded_trees_score_one():
    graphs = [random_tree(random.Random(length), length) for length in (1, 2, 4, 8, 16, 32, 64)]
    assert all_scores(graphs, [exact_embedding(g, 64) for g in graphs]) == pytest.approx([1] * 4)


def test_scores_equal_the_plain_ones():
    graphs = [*toy_graphs(60), *(random_tree(random.Random(n), n) for n in (2, 4, 50, 51))]
    rng = np.random.default_rng(0)
    points = [exact_embedding(g, 64) + rng.normal(0, 0.2, (len(g.words), 64)) for g in graphs]
    distances = [((rows[:, None] - rows) ** 2).sum(axis=2) for rows in points]
    depths = [(rows**2).sum(axis=1) for rows in points]
    expected = [
        plain.uuas(graphs, distances),
        plain.mean_spearman([graph.distances() for graph in graphs], distances),
        plain.root_accuracy(graphs, depths),
        plain.mean_spearman([graph.depths() for graph in graphs], depths),
    ]
    assert all(0.2 < value < 0.99 for value in expected)
    assert all_scores(graphs, points) == pytest.approx(expected)


def test_the_linear_baseline_on_ewt_test(corpora):
    gold = Gold(read_file(corpora / "ud-ewt/en_ewt-ud-test.conllu").graphs)
    found = scores.score_chain(gold)
    assert corpus_score("uuas", found) == pytest.approx(0.430, abs=0.0005)


def test_punctuation_leaves_before_the_tree_is_drawn():
    graph = Graph.from_heads(["a", ",", "b"], [0, 1, 2], upos=["X", "PUNCT", "X"])
    assert decode.reference_edges(graph) == [(0, 2)]


def test_a_sentence_with_no_edge_has_no_score():
    graph = Graph.from_heads(["!"], [0], upos=["PUNCT"])
    assert np.isnan(all_scores([graph], [np.ones((1, 3))])).all()


@given(st.lists(st.booleans(), min_size=1, max_size=14), st.integers(0, 10**6), st.booleans())
def test_decoding_gives_a_least_spanning_tree(kept, seed, ties):
    points = np.random.default_rng(seed).normal(size=(len(kept), 3))
    distances = squared_distances(points.round() if ties else points)
    upos = ["X" if keep else "PUNCT" for keep in kept]
    graph = Graph.from_heads(["w"] * len(kept), range(len(kept)), upos=upos)
    edges = decode.spanning_tree(distances, np.array(kept))
    least = sum(distances[tuple(edge)] for edge in plain.tree_edges(distances, graph))
    assert sum(distances[edge] for edge in edges) == pytest.approx(least)
    if words := np.flatnonzero(kept).tolist():
        directed = decode.directed_from(words[-1], edges)
        assert [dependent for _, dependent in directed] == words[:-1]
        assert len(edges) == len(directed)


@given(st.integers(1, 9), st.integers(0, 10**6))
def test_a_batch_decodes_as_its_sentences_do_alone(length, seed):
    rng = np.random.default_rng(seed)
    distances = np.stack([squared_distances(rng.normal(size=(length, 3))) for _ in range(4)])
    kept = rng.random((4, length)) < 0.7
    for parents, *alone in zip(
        decode.spanning_parents(distances, kept), distances, kept, strict=True
    ):
        edges = [tuple(sorted(pair)) for pair in enumerate(parents.tolist()) if pair[1] >= 0]
        assert sorted(edges) == decode.spanning_tree(*alone)


@given(st.integers(1, 30), st.integers(0, 10**6))
def test_a_trees_own_distances_and_depths_give_it_back_with_its_directions(length, seed):
    tree, kept = random_tree(random.Random(seed), length), np.ones(length, dtype=bool)
    edges = decode.spanning_tree(tree.distances(), kept)
    assert edges == decode.reference_edges(tree)
    root = int(decode.shallowest(tree.depths(), kept))
    assert decode.directed_from(root, edges) == [edge[:2] for edge in tree.edges]
    kept[root] = False
    assert length == 1 or tree.depths()[decode.shallowest(tree.depths(), kept)] == 1


def test_each_cycle_costs_one_edge():
    assert decode.edges_beyond_a_tree([(0, 1), (1, 2), (0, 2), (2, 3)]) == 1
    assert decode.edges_beyond_a_tree([(0, 1), (2, 3)]) == 0
