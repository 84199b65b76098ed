"""The embedding of recipe `paper`: DeepWalk on each sentence, as Hou and Sachan's code runs it.

A node starts from a vector that its name decides, the same in every sentence. So whatever the
names say ends up in the embedding: word position for trees, and little for an AMR's variables.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from probing.birdseye.variables import WIDTH
from probing.corpus.graph import Anchor, Edge, Graph, Node
from probing.storage import derive_seed

_WALK_NODES = 11
_WINDOW = 2


@dataclass(frozen=True)
class WalkedGraph(Graph):
    """What DeepWalk sees of a graph. A node's label is its name, and walks start in node order."""

    walks_per_node: int = 100

    @cached_property
    def anchors(self) -> tuple[Anchor, ...]:
        """Every aligned node, with its first word. Several may share a word."""
        found = (Anchor(place, node.words[:1]) for place, node in enumerate(self.nodes))
        return tuple(sorted((each for each in found if each.words), key=lambda each: each.word))

    def named_by_position(self) -> "WalkedGraph":
        """The anchors count from 1 in word order, and the other nodes follow."""
        order = dict.fromkeys([*(anchor.node for anchor in self.anchors), *range(len(self.nodes))])
        names = {node: str(number) for number, node in enumerate(order, start=1)}
        nodes = (node._replace(label=names[place]) for place, node in enumerate(self.nodes))
        return replace(self, nodes=tuple(nodes))


def walked_tree(tree: Graph) -> WalkedGraph:
    """The words that hold a letter or digit, and their heads, named by position, under a 0."""
    top = -1
    above = {edge.dependent: edge for edge in (*tree.edges, Edge(top, tree.root, "root"))}
    kept = {place for place, node in enumerate(tree.nodes) if any(map(str.isalnum, node.label))}
    edges = [above[place] for place in sorted(kept)]
    nodes = {
        place: Node(str(place + 1), tree.nodes[place].words if place in kept else ())
        for edge in edges
        for place in edge[:2]
    }
    return _walked(tree, nodes, edges, 100)


def walked_amr(amr: Graph) -> WalkedGraph:
    """The variables, under their own names, and no constants."""
    # The authors take them from a set, so their order says nothing of the sentence.
    places = sorted(range(len(amr.nodes)), key=lambda place: derive_seed(amr.nodes[place].variable))
    nodes = {
        place: Node(node.variable, node.words)
        for place in places
        if (node := amr.nodes[place]).variable
    }
    edges = [edge for edge in amr.edges if edge.head in nodes and edge.dependent in nodes]
    return _walked(amr, nodes, edges, 50)


def walked(graph: Graph) -> WalkedGraph:
    return walked_amr(graph) if graph.kind == "amr" else walked_tree(graph)


def _walked(graph: Graph, nodes: dict[int, Node], edges: list[Edge], walks: int) -> WalkedGraph:
    new = {old: place for place, old in enumerate(nodes)}
    return WalkedGraph(
        graph.words,
        tuple(nodes.values()),
        tuple(Edge(new[head], new[dependent], label) for head, dependent, label in edges),
        new.get(graph.root, 0),
        graph.kind,
        graph.upos,
        graph.xpos,
        walks_per_node=walks,
    )


def walk_input(graph: WalkedGraph) -> list[object]:
    """All that the embedding depends on, beside the seed."""
    names, rows = [node.label for node in graph.nodes], [each.node for each in graph.anchors]
    return [names, graph.neighbours, rows, graph.walks_per_node]


def deepwalk_embedding(graph: WalkedGraph, seed: int) -> np.ndarray:
    """(anchor, 128)."""
    from gensim.models import Word2Vec

    walks = random_walks(graph, np.random.default_rng(derive_seed(seed, walk_input(graph))))
    sentences = walks.tolist()
    model = Word2Vec(
        vector_size=WIDTH, window=_WINDOW, min_count=0, sg=1, hs=1, workers=1, seed=seed % 2**31
    )
    model.build_vocab(sentences)
    # The authors' gensim 3 derived a node's start from its name. gensim 4 goes by frequency.
    for row, node in enumerate(model.wv.index_to_key):
        rng = np.random.default_rng(derive_seed(seed, "start", graph.nodes[node].label))
        model.wv.vectors[row] = (rng.random(WIDTH) - 0.5) / WIDTH
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return model.wv.vectors[[model.wv.key_to_index[anchor.node] for anchor in graph.anchors]]


def random_walks(graph: WalkedGraph, rng: np.random.Generator) -> np.ndarray:
    """(walk, step), grouped by the node that they start from. A step may stay where it is."""
    choices = [(node, *others) for node, others in enumerate(graph.neighbours)]
    counts, flat = np.array(list(map(len, choices))), np.concatenate(choices)
    firsts = np.cumsum(counts) - counts
    steps = [np.repeat(np.arange(len(choices)), graph.walks_per_node)]
    for _ in range(_WALK_NODES - 1):
        steps.append(flat[firsts[steps[-1]] + rng.integers(counts[steps[-1]])])
    return np.stack(steps, axis=1)
