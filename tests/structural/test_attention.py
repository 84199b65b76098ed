"""Single heads and the reader of all heads, on attention whose answer is known."""

import numpy as np
import pytest

from probing.corpus.graph import Graph
from probing.structural.attention import ALL_HEADS, WEIGHTS
from probing.structural.decode import reference_edges
from probing.structural.gold import Gold
from probing.structural.heads import LEAST_ARCS, HeadSurvey, arcs_found, guesses, scored_arcs
from probing.structural.reader import Examples
from tests.support import toy_graphs

TREE = Graph.from_heads(
    ["Our", "owl", "hunts", "voles", "."],
    [2, 3, 0, 3, 3],
    ["nmod:poss", "nsubj", "root", "obj", "punct"],
)


def looking(*targets):
    """Return one head's attention, in which each word looks at its target."""
    return np.eye(len(targets), dtype=np.float32)[list(targets)]


def surveyed(dev, test, copies=LEAST_ARCS):
    """Survey `TREE` under the heads of one layer, given for each split."""
    survey = HeadSurvey()
    for _ in range(copies):
        survey.add("dev", TREE, np.stack(dev)[None])
    survey.add("test", TREE, np.stack(test)[None])
    return {
        (each.measure.name, each.group, each.setting or each.control): each.value
        for each in survey.observations()
    }


def test_a_guess_is_another_word_and_a_decoders_first_word_has_none():
    attention = np.array([[0.3, 0, 0], [0.1, 0.8, 0], [0.1, 0.2, 0.6]])

    assert guesses(attention).tolist() == [-1, 0, 1]


def test_arcs_leave_out_the_root_punctuation_and_subtypes():
    assert scored_arcs(TREE) == [(1, 0, "nmod"), (2, 1, "nsubj"), (2, 3, "obj")]


def test_an_arc_is_found_in_the_direction_in_which_the_head_looks():
    found = arcs_found(looking(1, 0, 3, 4, 4)[None, None], scored_arcs(TREE))

    assert found[:, :, 0, 0].tolist() == [[True, True], [False, False], [False, True]]


def test_the_head_and_its_direction_are_chosen_on_dev_and_scored_on_test():
    blind = looking(4, 4, 4, 4, 0)
    verb_to_object, object_to_verb = looking(4, 4, 3, 4, 0), looking(4, 4, 4, 2, 0)
    rows = surveyed(dev=[blind, verb_to_object], test=[object_to_verb, object_to_verb])

    assert rows["best_head", "obj", ""] == 2
    assert rows["head_accuracy", "obj", ""] == 0
    assert rows["head_accuracy", "obj", "head=2;direction=to_dependent"] == 0
    assert rows["head_accuracy", "obj", "head=1;direction=to_head"] == 1


def test_the_baseline_is_the_commonest_offset():
    heads = [looking(4, 4, 4, 4, 0)]
    rows = surveyed(heads, heads)

    assert (rows["offset", "obj", ""], rows["offset", "all", ""]) == (-1, 1)
    assert rows["head_accuracy", "all", "fixed-offset"] == pytest.approx(2 / 3)
    assert rows["arcs", "all", ""] == 3


def test_a_rare_relation_counts_only_among_all():
    heads = [looking(1, 2, 3, 2, 0)]

    assert {group for _, group, _ in surveyed(heads, heads, LEAST_ARCS - 1)} == {"all"}


def test_the_reader_finds_the_one_head_that_knows_the_tree():
    rng = np.random.default_rng(0)
    graphs = toy_graphs(60)
    inputs = []
    for graph in graphs:
        length = len(graph.words)
        attention = rng.dirichlet(np.ones(length), size=(2, 3, length))
        attention[1, 2] *= 0.1
        for head, dependent, _ in graph.edges:
            attention[1, 2, head, dependent] += 0.2
        inputs.append(attention.astype(np.float16))
    probe = ALL_HEADS.fit(Examples(Gold(graphs[:50]), inputs[:50]), seed=0)

    weights = probe.arrays[WEIGHTS]
    assert np.unravel_index(weights.argmax(), weights.shape) == (1, 1, 2)
    for graph, attention in zip(graphs[50:], inputs[50:], strict=True):
        reading = ALL_HEADS.apply(probe, attention[None])
        links = ALL_HEADS.read(probe, reading, ~graph.punctuation()[None])
        assert links.edges() == reference_edges(graph)
    assert ALL_HEADS.apply(probe, np.ones((1, 2, 3, 1, 1))).tolist() == [[[0]]]
