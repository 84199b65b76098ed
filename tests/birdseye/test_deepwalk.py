"""DeepWalk has the nodes, names and walks of Hou and Sachan's code."""

import os
import random
import subprocess
import sys
from itertools import pairwise

import numpy as np

from probing.birdseye.deepwalk import deepwalk_embedding, random_walks
from probing.corpus.graph import Graph
from probing.folders import APP_ROOT
from probing.formalisms.amr import walked_amr
from probing.formalisms.dependency import walked_tree
from tests.amr_support import read_one
from tests.support import random_tree

AMR = """# ::tok The teacher does not like New York
(l / like-01~e.4 :polarity -~e.3 :ARG0 (p / person~e.1 :ARG0-of (t / teach-01~e.1))
   :ARG1 (c / city~e.5,6 :name (n / name :op1 "New"~e.5 :op2 "York"~e.6)))"""


def edges(graph):
    names = [node.label for node in graph.nodes]
    return {(names[head], names[dependent]) for head, dependent, _ in graph.edges}


def rows(graph):
    return sorted((graph.nodes[node].label, words) for node, words in graph.anchors)


def test_a_tree_keeps_words_with_a_letter_or_digit_and_their_heads():
    graph = walked_tree(Graph.from_heads(["Это", ",", "costs", "$", "5", "."], [3, 3, 0, 3, 4, 3]))
    assert edges(graph) == {("3", "1"), ("0", "3"), ("4", "5")}
    assert rows(graph) == [("1", (0,)), ("3", (2,)), ("5", (4,))]


def test_an_amr_keeps_its_variables_and_each_aligned_one_has_a_row():
    graph = walked_amr(read_one(AMR))
    assert edges(graph) == {("l", "p"), ("t", "p"), ("l", "c"), ("c", "n")}
    assert rows(graph) == [("c", (5,)), ("l", (4,)), ("p", (1,)), ("t", (1,))]
    assert graph.at_anchors(np.arange(7.0)[:, None]).ravel().tolist() == [1, 1, 4, 5]


def test_naming_by_position_changes_the_names_alone():
    graph = walked_amr(read_one(AMR))
    renamed = graph.named_by_position()
    assert [renamed.nodes[anchor.node].label for anchor in renamed.anchors] == list("1234")
    assert (renamed.edges, renamed.anchors) == (graph.edges, graph.anchors)
    assert sorted(node.label for node in renamed.nodes) == list("12345")


def test_walks_have_11_nodes_come_grouped_and_may_stay_put():
    tree, amr = walked_tree(Graph.from_heads("abc", [2, 0, 2])), walked_amr(read_one(AMR))
    for graph, nodes, each in ((tree, 4, 100), (amr, 5, 50)):
        walks = random_walks(graph, np.random.default_rng(0))
        assert walks.shape == (nodes * each, 11)
        assert walks[:, 0].tolist() == [node for node in range(nodes) for _ in range(each)]
        steps = {step for walk in walks.tolist() for step in pairwise(walk)}
        assert steps == {(a, b) for a in range(nodes) for b in (a, *graph.neighbours[a])}


def test_deepwalk_puts_neighbours_closer_than_strangers():
    tree = random_tree(random.Random(0), 25)
    points = deepwalk_embedding(walked_tree(tree), seed=0)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    assert apart[tree.distances() == 1].mean() < 0.7 * apart[tree.distances() > 3].mean()


def test_a_name_has_one_start_in_every_sentence(monkeypatch):
    monkeypatch.setattr("gensim.models.Word2Vec.train", lambda *_, **__: None)
    first, second = (
        deepwalk_embedding(walked_amr(read_one(f"# ::tok x y\n{amr}")), 0)
        for amr in ("(g2 / go~e.0 :ARG0 (b / boy~e.1))", "(s / see~e.0 :ARG0 (g2 / girl~e.1))")
    )
    assert np.array_equal(first[0], second[1])
    assert not np.array_equal(first[0], second[0])
    assert 0.4 / 128 < np.abs(first).max() <= 0.5 / 128


def test_deepwalk_repeats_in_another_process():
    program = (
        "from probing.birdseye.deepwalk import *; from probing.formalisms.amr import *;"
        f"import sys; graph = walked_amr(read_penman({AMR!r}).graphs[0]);"
        "sys.stdout.buffer.write(deepwalk_embedding(graph, 7))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    there = subprocess.check_output([sys.executable, "-c", program], cwd=APP_ROOT, env=environment)
    graph = walked_amr(read_one(AMR))
    assert there == deepwalk_embedding(graph, 7).tobytes() != deepwalk_embedding(graph, 8).tobytes()
