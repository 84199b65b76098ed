"""A set of graphs, arranged once for fitting and scoring at every layer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probing.corpus.graph import Graph
from probing.structural.decode import reference_edges


@dataclass(frozen=True, eq=False)
class LengthGroup:
    """The sentences with one number of anchors. They need no padding."""

    length: int
    members: list[int]  # places in the original sequence
    graphs: list[Graph]

    def stack(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        """This group's share of per-sentence arrays: (sentence, anchor, ...)."""
        return np.stack([vectors[member] for member in self.members])

    @cached_property
    def distances(self) -> np.ndarray:
        return np.stack([graph.distances() for graph in self.graphs])

    @cached_property
    def depths(self) -> np.ndarray:
        return np.stack([graph.depths() for graph in self.graphs])

    @cached_property
    def kept(self) -> np.ndarray:
        """(sentence, anchor): true unless punctuation."""
        return np.stack([~graph.punctuation() for graph in self.graphs])

    @cached_property
    def edges(self) -> np.ndarray:
        """The reference edges, a row each: (sentence in the group, left, right)."""
        rows = [
            (index, *pair)
            for index, graph in enumerate(self.graphs)
            for pair in reference_edges(graph)
        ]
        return np.array(rows, dtype=np.int64).reshape(-1, 3)


class Gold:
    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.graphs = graphs
        by_length = defaultdict(list)
        for index, graph in enumerate(graphs):
            by_length[len(graph.anchors)].append(index)
        self.groups = [
            LengthGroup(length, members, [graphs[member] for member in members])
            for length, members in sorted(by_length.items())
        ]

    def __len__(self) -> int:
        return len(self.graphs)
