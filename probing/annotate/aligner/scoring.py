"""Scores the aligner against given alignments. A node is right if its first word is a given one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from probing.annotate.aligner.pipeline import align
from probing.corpus.graph import Graph, Node


@dataclass(frozen=True)
class AlignmentScore:
    nodes: int
    predicted: int  # aligned by us
    given: int  # aligned in the file
    both: int
    right: int

    @classmethod
    def of(cls, pairs: list[tuple[Node, Node]]) -> "AlignmentScore":
        """Count the score from pairs of a node as we aligned it and as the file did."""
        both = [(ours, given) for ours, given in pairs if ours.words and given.words]
        return cls(
            nodes=len(pairs),
            predicted=sum(bool(ours.words) for ours, _ in pairs),
            given=sum(bool(given.words) for _, given in pairs),
            both=len(both),
            right=sum(ours.words[0] in given.words for ours, given in both),
        )

    @property
    def precision(self) -> float:
        return _share(self.right, self.predicted)

    @property
    def recall(self) -> float:
        return _share(self.right, self.given)

    @property
    def f1(self) -> float:
        return _share(2 * self.right, self.predicted + self.given)

    @property
    def agreement(self) -> float:
        """The share that is right among nodes that both aligned, however many the file omits."""
        return _share(self.right, self.both)

    @property
    def coverage(self) -> float:
        return _share(self.predicted, self.nodes)


def score_aligner(graphs: Iterable[Graph]) -> dict[str, AlignmentScore]:
    """Align each graph afresh, and score its `concepts` and `all nodes`, constants included."""
    pairs = [
        pair
        for graph in graphs
        for pair in zip(align(without_alignment(graph)).nodes, graph.nodes, strict=True)
    ]
    concepts = [(ours, given) for ours, given in pairs if given.variable]
    return {"concepts": AlignmentScore.of(concepts), "all nodes": AlignmentScore.of(pairs)}


def without_alignment(graph: Graph) -> Graph:
    return replace(graph, nodes=tuple(node._replace(words=()) for node in graph.nodes))


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
