"""Where a probe fails: the reference edges that it finds, by relation and by length."""

from collections import defaultdict

from probing.corpus.graph import Graph
from probing.structural.gold import Gold
from probing.structural.scores import Read
from probing.structural.structures import Links

_LONGEST_ARC = 10
_LONGEST_SENTENCE = 50


def found_by_slice(gold: Gold, read: Read) -> dict[str, list[bool]]:
    """Say for each slice, such as `relation=nsubj`, whether each of its edges was found."""
    slices = defaultdict(list)
    for group in gold.groups:
        tree = read(group)
        assert isinstance(tree, Links)
        found = tree.found(group)
        labels = [_labels_by_pair(graph) for graph in group.graphs]
        for (sentence, left, right), hit in zip(group.edges.tolist(), found.tolist(), strict=True):
            graph = group.graphs[sentence]
            # An edge that bridges a punctuation mark has no label.
            relation = labels[sentence].get((left, right), "(none)").split(":")[0]
            arc = graph.anchors[right].word - graph.anchors[left].word
            arc_band = str(arc) if arc < _LONGEST_ARC else f"{_LONGEST_ARC}+"
            slices[f"relation={relation}"].append(hit)
            slices[f"arc_length={arc_band}"].append(hit)
            slices[f"sentence_length={_band(len(graph.words))}"].append(hit)
    return slices


def _labels_by_pair(graph: Graph) -> dict[tuple[int, int], str]:
    """Map each linked pair of anchors (left, right) to the label of the first edge between them."""
    return {
        (min(head, dependent), max(head, dependent)): label
        for head, dependent, label in reversed(graph.anchor_edges())
    }


def _band(length: int) -> str:
    first = (length - 1) // 10 * 10 + 1
    return f"{first}-{first + 9}" if length <= _LONGEST_SENTENCE else f"{_LONGEST_SENTENCE + 1}+"
