"""A `Graph` from a user's own values and labels, which are checked."""

import math
import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from probing.corpus.brackets import read_brackets
from probing.corpus.graph import NO_TAG, Edge, Graph, Node
from probing.corpus.loose_words import connected
from probing.corpus.properties import Labels
from probing.corpus.reading import SentenceError, normalised
from probing.errors import ProbingError, shorten
from probing.validation import has_shape, plain

CUSTOM_KIND = "custom"  # Only a graph of this kind may have loose words or separate parts.
WORDS_KIND = "words"  # labelled words with no tree
_NO_TREE = Node("(no tree)")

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


def bare_words(words: Sequence[str]) -> Graph:
    """Return a sentence with no tree and no labels yet.

    A graph is connected, so the words hang on one node that has no word. Every word is then an
    anchor, and no edge joins two of them.
    """
    top = len(words)
    nodes = (*(Node(word, (place,)) for place, word in enumerate(words)), _NO_TREE)
    edges = tuple(Edge(top, place, NO_TAG) for place in range(top))
    return Graph(tuple(words), nodes, edges, top, WORDS_KIND)


def bare_words_fault(graph: Graph) -> str:
    """Return why the graph is not one that `bare_words` makes, or "" if it is."""
    bare = bare_words(graph.words)
    if (graph.nodes, graph.edges) == (bare.nodes, bare.edges):
        return ""
    return "it must have no edges of its own"


def from_words(words: Any, tags: Any, id: Any, labels: Mapping[str, Any]) -> Graph:
    """Check the arguments of `Graph.from_words`, and build the sentence."""
    words = plain(words)
    if not isinstance(words, tuple) or not all(isinstance(word, str) for word in words):
        raise ProbingError("Give `words` as a list of strings.")
    if not words or not all(map(str.strip, words)):
        raise ProbingError("Give at least one word, and none that is blank.")
    graph = replace(bare_words(list(map(_text, words))), id=str(id))
    if plain(tags) not in (None, ()):
        labels = {"tags": tags, **labels}
    return with_labels(graph, labels)


def with_labels(graph: Graph, labels: Mapping[str, Any]) -> Graph:
    """Return the graph with these labels, which replace any of the same name."""
    properties = dict(graph.properties)
    for name, values in labels.items():
        # A comma parts the names in --properties.
        if not name.strip() or "," in name:
            raise ProbingError(
                f"Labels cannot be named {shorten(name)}. Use a word, with no comma."
            )
        properties[_text(name.strip())] = _checked_labels(name, values, len(graph.words))
    return replace(graph, properties=tuple(properties.items()))


def _checked_labels(name: str, given: Any, words: int) -> Labels:
    values = None if isinstance(given, Mapping | set) else plain(given)
    if not isinstance(values, tuple):
        raise ProbingError(f"Give {shorten(name)} as a list, with a label for each word.")
    if len(values) != words:
        raise ProbingError(
            f"{shorten(name)} has {len(values)} labels for {words} words. Give one for each word, "
            "with None or null where it has no label."
        )
    return tuple(_label(name, value) for value in values)


def _label(name: str, value: object) -> str | None:
    # pandas has two more ways to say that a value is missing.
    is_nan = isinstance(value, float) and math.isnan(value)
    if value is None or is_nan or type(value).__name__ == "NAType":
        return None
    if not isinstance(value, str | int | float):
        raise ProbingError(
            f"{shorten(name)} has the label {shorten(str(value))}. Give each word one string, "
            "number or boolean."
        )
    # pandas writes a column of whole numbers as 1.0 once it holds a null.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = _text(str(value)).strip()
    return None if text in ("", NO_TAG) else sys.intern(text)


def _text(given: str) -> str:
    """JSON can spell half a character, which neither a tokenizer nor a file takes."""
    if given.isascii() and given.isprintable():
        return given
    return normalised(given.encode(errors="replace").decode())
