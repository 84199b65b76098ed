"""The user's own labels on a graph, and sentences that have labels and no tree.

A graph is connected, so such a sentence's words hang on one node that has no word. Every word is
then an anchor, and no edge joins two of them.
"""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from probing.corpus.graph import NO_TAG, Edge, Graph, Node
from probing.corpus.properties import Labels
from probing.corpus.reading import normalised
from probing.errors import ProbingError, shorten
from probing.validation import plain

KIND = "words"
_NO_TREE = Node("(no tree)")


def bare_words(words: Sequence[str]) -> Graph:
    """Return a sentence with no tree and no labels yet."""
    top = len(words)
    nodes = (*(Node(word, (place,)) for place, word in enumerate(words)), _NO_TREE)
    edges = tuple(Edge(top, place, NO_TAG) for place in range(top))
    return Graph(tuple(words), nodes, edges, top, KIND)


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
