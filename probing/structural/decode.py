"""From distances to trees, and the reference edges that a tree is scored against."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from probing.corpus.graph import Graph
from probing.corpus.nested import Phrase, words_under

Pair = tuple[int, int]


def spanning_parents(distances: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Prim's minimum spanning tree of many equal-length sentences at once.

    `distances` is (sentence, word, word) and `kept` is (sentence, word). The result gives each
    word's parent, and -1 for the first kept word and for words not kept.
    """
    count, length = kept.shape
    sentences = np.arange(count)
    parents = np.full((count, length), -1)
    waiting = kept.copy()
    newest = kept.argmax(axis=1)
    waiting[sentences, newest] = False
    nearest = np.full((count, length), np.inf)
    for _ in range(length - 1):
        offered = distances[sentences, newest]
        closer = waiting & (offered < nearest)
        nearest = np.where(closer, offered, nearest)
        parents = np.where(closer, newest[:, None], parents)
        newest = np.where(waiting, nearest, np.inf).argmin(axis=1)
        waiting[sentences, newest] = False
    return parents


def spanning_tree(distances: np.ndarray, kept: np.ndarray) -> list[Pair]:
    """Return one sentence's tree over the kept words, as sorted pairs (left, right)."""
    if not kept.any():
        return []
    parents = spanning_parents(distances[None], kept[None])[0].tolist()
    return _pairs((word, parent) for word, parent in enumerate(parents) if parent >= 0)


def directed_from(root: int, edges: Iterable[Pair]) -> list[Pair]:
    """Return a tree's edges as (head, dependent) pairs that point away from `root`."""
    neighbours: dict[int, list[int]] = {root: []}
    for left, right in edges:
        neighbours.setdefault(left, []).append(right)
        neighbours.setdefault(right, []).append(left)
    directed = [(root, root)]
    for head, word in directed:
        directed.extend((word, other) for other in neighbours[word] if other != head)
    return sorted(directed[1:], key=lambda pair: pair[1])


def shallowest(depths: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Return the predicted root along the last axis, which is the kept word of least depth."""
    return np.where(kept, depths, np.inf).argmin(axis=-1)


def reference_edges(graph: Graph) -> list[Pair]:
    """Return the edges that UUAS counts, as sorted pairs of anchors, without punctuation."""
    kept = ~graph.punctuation()
    edges = _pairs(
        (head, dependent)
        for head, dependent, _ in graph.anchor_edges()
        if kept[head] and kept[dependent]
    )
    if len(graph.anchors) == len(graph.nodes) and len(edges) < kept.sum() - 1:
        # A punctuation mark had dependents. Hewitt and Manning rejoin the parts by gold distance.
        return spanning_tree(graph.distances(), kept)
    return edges


def reference_phrases(tree: Graph) -> list[Phrase]:
    """Return the phrases that bracket F1 counts.

    Punctuation is left out of them, and neither a single word nor the whole sentence counts.
    """
    kept = (~tree.punctuation()).tolist()
    phrases = {tuple(word for word in words if kept[word]) for words in words_under(tree)}
    return sorted(phrase for phrase in phrases if 1 < len(phrase) < sum(kept))


def edges_beyond_a_tree(edges: Iterable[Pair]) -> int:
    """Count the edges that no tree could hold along with the rest: one for each cycle."""
    import networkx as nx

    return len(nx.cycle_basis(nx.Graph(list(edges))))


def uuas_ceiling(graphs: Sequence[Graph]) -> float:
    """Return the best UUAS that trees could get on these graphs, or NaN if they have no edge."""
    edges = [reference_edges(graph) for graph in graphs]
    total = sum(map(len, edges))
    return 1 - sum(map(edges_beyond_a_tree, edges)) / total if total else math.nan


def _pairs(edges: Iterable[Pair]) -> list[Pair]:
    return sorted({(min(edge), max(edge)) for edge in edges})
