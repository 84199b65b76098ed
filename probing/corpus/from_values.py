"""A `Graph` from a user's own values, which are checked."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from probing.corpus.brackets import read_brackets
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.loose_words import connected
from probing.corpus.reading import SentenceError, normalised
from probing.errors import ProbingError
from probing.validation import has_shape, plain

CUSTOM_KIND = "custom"  # Only a graph of this kind may have loose words or separate parts.

_SHAPES = {
    "words": (list[str], "a list of strings"),
    "edges": (
        list[tuple[int, int] | tuple[int, int, str]],
        "a list of [head, dependent] or [head, dependent, label], with whole numbers for the ends",
    ),
    "root": (int | None, "a whole number"),
    "nodes": (list[str], "a list of strings"),
    "tags": (list[str], "a list of strings"),
    "kind": (str, "a string"),
    "id": (str, "a string"),
}


def from_edges(*arguments: Any) -> Graph:
    """Check the arguments of `Graph.from_edges`, given in its order, and build the graph."""
    values = plain(arguments)
    words, edges, root, nodes, tags, kind, id = values
    for value, (name, (shape, wanted)) in zip(values, _SHAPES.items(), strict=True):
        if not has_shape(value, shape):
            raise ProbingError(f"Give `{name}` as {wanted}.")
    # JSON can spell half a character, which no tokenizer takes.
    words = tuple(normalised(word.encode(errors="replace").decode()) for word in words)
    if not words or not all(map(str.strip, words)):
        raise ProbingError("Give at least one word, and none that is blank.")
    if len(tags) not in (0, len(words)):
        raise ProbingError(f"There are {len(tags)} tags for {len(words)} words. Give one for each.")
    edges = tuple(Edge._make((*edge, "")[:3]) for edge in edges)
    nodes = (*(Node(word, (place,)) for place, word in enumerate(words)), *map(Node, nodes))
    graph = Graph(words, nodes, edges, root or 0, kind, tags, tags, id)
    ends = {graph.root, *(end for edge in edges for end in edge[:2])}
    stray = ends.difference(range(len(nodes)))
    if stray:
        raise graph.refused(f"it has no node {min(stray)}. Number its nodes from 0")
    if kind == CUSTOM_KIND:
        graph = connected(graph, root)
    elif root is None:
        graph = replace(graph, root=_only_top(graph))
    graph.check()
    return graph


def _only_top(graph: Graph) -> int:
    tops = set(range(len(graph.nodes))) - {edge.dependent for edge in graph.edges}
    if len(tops) != 1:
        raise ProbingError(
            f"{len(tops)} nodes have no head, so say which is the `root`. If some words have no "
            f"edge, give the `kind` {CUSTOM_KIND}."
        )
    return tops.pop()


def from_brackets(text: str) -> Graph:
    reading = read_brackets(text)
    if reading.skipped:
        raise SentenceError(*reading.skipped[0])
    if len(reading.graphs) != 1:
        raise ProbingError(f"The text holds {len(reading.graphs)} trees. Give one.")
    return reading.graphs[0]


def from_networkx(
    graph: Any, words: Sequence[Hashable] | None, root: Hashable | None, kind: str
) -> Graph:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise ProbingError(f"Give a networkx graph, and not a {type(graph).__name__}.")
    words = list(graph if words is None else words)
    places = {node: place for place, node in enumerate(dict.fromkeys([*words, *graph]))}
    if len(set(words)) < len(words) or len(places) > len(graph) or root not in (None, *graph):
        raise ProbingError("Give nodes of the graph as its `words`, each once, and as its `root`.")
    edges = list(graph.edges(data="label", default=""))
    if not graph.is_directed():
        if root is None:
            raise ProbingError("The graph has no directions, so say which node is the `root`.")
        depths = nx.shortest_path_length(graph, root)
        # The end that is nearer the root becomes the head.
        edges = [
            (*sorted((one, other), key=lambda end: depths.get(end, 0)), label)
            for one, other, label in edges
        ]
    labels = [str(graph.nodes[node].get("label", node)) for node in places]
    return Graph.from_edges(
        labels[: len(words)],
        [(places[head], places[dependent], str(label)) for head, dependent, label in edges],
        None if root is None else places[root],
        labels[len(words) :],
        kind=kind,
    )
