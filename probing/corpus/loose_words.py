"""From a graph as semantic dependencies have it to one that is connected and has a root.

Such a graph leaves words unattached, may not state its top, and may be in several parts. A word
with no edge gets no node, as in an AMR, so a model reads it and no probe does.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from probing.corpus.graph import NO_TAG, Edge, Graph, Node
from probing.errors import ProbingError

# The node through which a graph's separate parts hang together. It has no word, so its edges count
# in distances and are neither drawn nor scored.
JOINT = Node("(joins the parts)")
_NO_ROOT = Node("(no edges)")


def connected(graph: Graph, root: int | None) -> Graph:
    """Return the graph without the nodes of its loose words, and with its parts joined.

    `root` is the one that the user stated, if any. A graph that is connected, and whose root is
    stated or is its one node without a head, keeps its nodes and edges as they are.
    """
    if root is None and not graph.edges:
        if len(graph.nodes) == 1:
            return replace(graph, root=0)
        return replace(graph, nodes=(_NO_ROOT, *graph.nodes[len(graph.words) :]), root=0)

    parts = _parts(graph.edges, root)
    tops = _tops(parts, graph.edges, root)
    if root is None:
        if not headless_nodes(graph):
            raise ProbingError("Every node has a head, so say which is the `root`.")
        sizes = dict(zip(tops, map(len, parts), strict=True))
        root = max(tops, key=sizes.__getitem__)

    nodes, edges = list(graph.nodes), list(graph.edges)
    if len(parts) > 1:
        joint = len(nodes)
        nodes.append(JOINT)
        edges.append(Edge(root, joint, NO_TAG))
        edges += [Edge(joint, top, NO_TAG) for top in tops if top != root]

    attached = set().union(*parts)
    kept = [place for place, node in enumerate(nodes) if place in attached or not node.words]
    new_place = {old: new for new, old in enumerate(kept)}
    return replace(
        graph,
        nodes=tuple(nodes[place] for place in kept),
        edges=tuple(Edge(new_place[head], new_place[end], label) for head, end, label in edges),
        root=new_place[root],
    )


def headless_nodes(graph: Graph) -> set[int]:
    """Return the nodes that have a dependent and no head."""
    return {edge.head for edge in graph.edges} - {edge.dependent for edge in graph.edges}


def _parts(edges: Sequence[Edge], root: int | None) -> list[set[int]]:
    """Return the sets of nodes that edges join, in word order. A root with no edge is one too."""
    import networkx as nx

    links = nx.Graph([(edge.head, edge.dependent) for edge in edges])
    if root is not None:
        links.add_node(root)
    return sorted(nx.connected_components(links), key=min)


def _tops(parts: Sequence[set[int]], edges: Sequence[Edge], root: int | None) -> list[int]:
    """Return the top node of each part.

    It is the root, else the part's one node without a head, else its node with most dependents.
    Determiners and adjectives head their nouns in semantic dependencies, so having no head says
    little where several nodes have none. A tie goes to a node without a head, and then to the last.
    """
    with_head = {edge.dependent for edge in edges}
    dependents = Counter(edge.head for edge in edges)
    tops = []
    for part in parts:
        headless = part - with_head
        if root is not None and root in part:
            tops.append(root)
        elif len(headless) == 1:
            tops.append(min(headless))
        else:
            tops.append(max(part, key=lambda node: (dependents[node], node not in with_head, node)))
    return tops
