"""Which edges nest a graph, and which are re-entrancies."""

from collections.abc import Sequence

from probing.corpus.graph import Graph


def spanning_links(count: int, links: Sequence[tuple[int, int]]) -> list[int]:
    """Return the indices of the first links that join all `count` nodes.

    In a graph as it was read, these links are the ones that nest its text.
    """
    leader = list(range(count))

    def find(node: int) -> int:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    spanning = []
    for index, (one, other) in enumerate(links):
        if find(one) != find(other):
            leader[find(other)] = find(one)
            spanning.append(index)
    return spanning


def reentrant_edges(graph: Graph) -> set[int]:
    """Return the indices of the edges that PENMAN writes as a bare variable."""
    links = [(edge.head, edge.dependent) for edge in graph.edges]
    return set(range(len(links))).difference(spanning_links(len(graph.nodes), links))
