import random

import networkx as nx
import numpy as np

from probing.corpus.amr.reader import read_penman
from tests.support import random_tree

TEACHER = """# ::tok The old teacher wants to doze off
(w / want-01~e.3
   :ARG0 (p / person~e.2 :ARG0-of (t / teach-01~e.2) :mod (x / thing :mod (o / old~e.1)))
   :ARG1 (d / doze-01~e.5,6 :ARG0 p))"""


def test_distances_are_shortest_paths():
    tree = random_tree(random.Random(0), 30)
    paths = nx.floyd_warshall_numpy(nx.Graph(edge[:2] for edge in tree.edges), range(30))
    assert np.array_equal(tree.distances(), paths)
    assert np.array_equal(tree.depths(), paths[tree.root])


def test_the_node_nearest_the_root_owns_a_shared_word():
    (graph,) = read_penman(TEACHER).graphs
    anchors = [(graph.nodes[anchor.node].label, anchor.words) for anchor in graph.anchors]
    assert anchors == [("old", (1,)), ("person", (2,)), ("want-01", (3,)), ("doze-01", (5, 6))]


def test_paths_cross_unaligned_nodes_and_reentrancies():
    (graph,) = read_penman(TEACHER).graphs
    assert graph.distances().tolist() == [[0, 2, 3, 3], [2, 0, 1, 1], [3, 1, 0, 1], [3, 1, 1, 0]]
    assert graph.depths().tolist() == [3, 1, 0, 1]


def test_a_node_on_several_words_takes_their_mean():
    (graph,) = read_penman(TEACHER).graphs
    assert graph.at_anchors(np.arange(7.0)[:, None])[:, 0].tolist() == [1, 2, 3, 5.5]
