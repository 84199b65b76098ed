"""What each kind of word holds. A held-out bound is a mean over words, so it splits by group."""

from collections.abc import Sequence

import numpy as np

from probing.birdseye.perturb import Group
from probing.corpus.graph import Graph

# An arc's length is counted in words, from a dependent to its head.
ARC_LENGTHS = {
    "arc_length=1": (1, 1),
    "arc_length=2": (2, 2),
    "arc_length=3-5": (3, 5),
    "arc_length=6+": (6, np.inf),
}


def group_rows(graphs: Sequence[Graph], groups: Sequence[Group]) -> dict[str, np.ndarray]:
    """Mark the anchors of each group and of each arc length. An arc belongs to its dependent."""
    named = {
        group.name: np.concatenate([group.anchors(graph, heads=False) for graph in graphs])
        for group in groups
    }
    by_arc = np.concatenate([_by_arc_length(graph) for graph in graphs])
    if not by_arc.any():
        return named
    return named | dict(zip(ARC_LENGTHS, by_arc.T, strict=True))


def _by_arc_length(graph: Graph) -> np.ndarray:
    marked = np.zeros((len(graph.anchors), len(ARC_LENGTHS)), dtype=bool)
    for head, dependent, _ in graph.anchor_edges():
        length = abs(graph.anchors[head].word - graph.anchors[dependent].word)
        marked[dependent] |= [low <= length <= high for low, high in ARC_LENGTHS.values()]
    return marked
