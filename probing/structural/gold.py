"""A set of graphs, arranged once for fitting and scoring at every layer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probing.corpus.graph import Graph
from probing.corpus.nested import Phrase
from probing.structural.decode import reference_edges, reference_phrases, shallowest

ROOT_LABEL = "root"


@dataclass(frozen=True, eq=False)
class LengthGroup:
    """The sentences with one number of anchors. They need no padding."""

    length: int
    members: list[int]  # places in the original sequence
    graphs: list[Graph]

    def stack(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        """Stack this group's share of per-sentence arrays as (sentence, anchor, ...)."""
        return np.stack([vectors[member] for member in self.members])

    @cached_property
    def distances(self) -> np.ndarray:
        return np.stack([graph.distances() for graph in self.graphs])

    @cached_property
    def depths(self) -> np.ndarray:
        return np.stack([graph.depths() for graph in self.graphs])

    @cached_property
    def kept(self) -> np.ndarray:
        """A (sentence, anchor) mask of the anchors that are not punctuation."""
        return np.stack([~graph.punctuation() for graph in self.graphs])

    @cached_property
    def heads(self) -> np.ndarray:
        """Each anchor's head as (sentence, anchor), with -1 at the root. It is only for trees."""
        return np.array([heads_and_labels(graph)[0] for graph in self.graphs])

    @cached_property
    def labels(self) -> np.ndarray:
        return np.array([heads_and_labels(graph)[1] for graph in self.graphs])

    @cached_property
    def edges(self) -> np.ndarray:
        """The reference edges, a row each: (sentence in the group, left, right)."""
        rows = [
            (index, *pair)
            for index, graph in enumerate(self.graphs)
            for pair in reference_edges(graph)
        ]
        return np.array(rows, dtype=np.int64).reshape(-1, 3)

    @cached_property
    def phrases(self) -> list[list[Phrase]]:
        """Each sentence's reference phrases. They are only for trees whose words are leaves."""
        return list(map(reference_phrases, self.graphs))

    def is_top(self, anchors: np.ndarray) -> np.ndarray:
        """Say for one anchor of each sentence whether no scored anchor is shallower.

        So where the root is unaligned or is punctuation, any of the shallowest anchors will do.
        """
        sentences = np.arange(len(anchors))
        top = shallowest(self.depths, self.kept)
        return self.depths[sentences, anchors] == self.depths[sentences, top]


def copies_of(graph: Graph, count: int = 1) -> LengthGroup:
    """Return one graph as a group, to judge `count` structures of the same sentence."""
    return LengthGroup(len(graph.anchors), list(range(count)), [graph] * count)


def heads_and_labels(tree: Graph) -> tuple[list[int], list[str]]:
    """Return each word's head and relation. Subtypes are dropped, so `nmod:poss` is `nmod`."""
    heads = [-1] * len(tree.nodes)
    labels = [ROOT_LABEL] * len(tree.nodes)
    for head, dependent, label in tree.edges:
        heads[dependent] = head
        labels[dependent] = label.split(":")[0] or label
    return heads, labels


class Gold:
    """The gold graphs of a set of sentences, grouped by their number of anchors."""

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
