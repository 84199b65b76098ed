"""A graph as DeepWalk sees it, with the nodes and names that its formalism gives it."""

from dataclasses import dataclass, replace
from functools import cached_property

from probing.corpus.graph import Anchor, Edge, Graph, Node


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


def walked_whole(graph: Graph) -> WalkedGraph:
    """Return the whole graph for DeepWalk, with its nodes named by position."""
    whole = walked_part(graph, dict(enumerate(graph.nodes)), list(graph.edges), walks=100)
    return whole.named_by_position()


def walked_part(graph: Graph, nodes: dict[int, Node], edges: list[Edge], walks: int) -> WalkedGraph:
    """Return these nodes and edges of the graph, renumbered in the order of `nodes`."""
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
