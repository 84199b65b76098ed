"""Where a probe fails: the reference edges that it finds, by relation and by length."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from probing.structural.gold import Gold

_LONGEST_ARC, _LONGEST_SENTENCE = 10, 50


def found_by_slice(gold: Gold, found_by_group: Sequence[np.ndarray]) -> dict[str, list[bool]]:
    """For each slice, such as `relation=nsubj`, whether each of its edges was found."""
    slices = defaultdict(list)
    for group, found in zip(gold.groups, found_by_group, strict=True):
        labels = [
            {(min(a, b), max(a, b)): label for a, b, label in reversed(graph.anchor_edges())}
            for graph in group.graphs
        ]
        for (sentence, left, right), hit in zip(group.edges.tolist(), found.tolist(), strict=True):
            graph = group.graphs[sentence]
            # An edge that bridges a punctuation mark has no label.
            relation = labels[sentence].get((left, right), "(none)").split(":")[0]
            arc = graph.anchors[right].word - graph.anchors[left].word
            slices[f"relation={relation}"].append(hit)
            slices[f"arc_length={arc if arc < _LONGEST_ARC else f'{_LONGEST_ARC}+'}"].append(hit)
            slices[f"sentence_length={_band(len(graph.words))}"].append(hit)
    return slices


def _band(length: int) -> str:
    first = (length - 1) // 10 * 10 + 1
    return f"{first}-{first + 9}" if length <= _LONGEST_SENTENCE else f"{_LONGEST_SENTENCE + 1}+"
