"""Worm's Eye: which nodes a group names, and how they are perturbed."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from probing.birdseye.layout import Layout
from probing.birdseye.recipes import Recipe
from probing.birdseye.variables import Variable
from probing.corpus.graph import NO_TAG, Graph, GraphKind

Family = Literal["tags", "relations"]
FAMILIES: tuple[Family, ...] = ("tags", "relations")

_TAG_CHOICES = (("IN", "NNP", "DT", "JJ", "NNS"), ("ADP", "PROPN", "DET", "ADJ", "NOUN"))
_RELATION_CHOICES = (
    ("prep", "pobj", "det", "nn", "nsubj"),
    ("case", "obl+nmod", "det", "compound", "nsubj"),
)
# Appendix E of the paper.
_AMR_GROUPS = {
    "arg": re.compile(r"ARG\d+"),
    "general": re.compile(
        "accompanier|age|beneficiary|concession|condition|consist|consist-of|degree|destination|"
        "direction|domain|duration|example|extent|frequency|instrument|location|manner|medium|mod|"
        "name|part|path|polarity|poss|purpose|source|subevent|subset|time|topic|value|ord|range"
    ),
    "op": re.compile(r"op\d+"),
}
LEAST_NODES, _LEAST_SHARE = 30, 0.01


class Group(NamedTuple):
    """A tag (UPOS or XPOS) or a relation. `obl+nmod` joins two; `nmod` includes `nmod:poss`."""

    family: Family
    name: str

    def has_label(self, label: str, kind: GraphKind) -> bool:
        if kind == "amr" and self.name in _AMR_GROUPS:
            return bool(_AMR_GROUPS[self.name].fullmatch(label))
        names = {self.name, *self.name.split("+")}
        return label in names or (self.family == "relations" and label.split(":")[0] in names)

    def anchors(self, graph: Graph, heads: bool = True) -> np.ndarray:
        """Which anchors carry the tag, or are the relation's dependents or, if asked, its heads."""
        marked = np.zeros(len(graph.anchors), dtype=bool)
        if self.family == "tags":
            for tags in filter(None, (graph.upos, graph.xpos)):
                marked |= [self.has_label(tags[a.word], graph.kind) for a in graph.anchors]
            return marked
        anchor = graph.anchor_of_node
        for head, dependent, label in graph.edges:
            if self.has_label(label, graph.kind):
                ends = (head, dependent) if heads else (dependent,)
                marked[[anchor[node] for node in ends if node in anchor]] = True
        return marked

    def rows(self, graphs: Sequence[Graph]) -> np.ndarray:
        return np.flatnonzero(np.concatenate([self.anchors(graph) for graph in graphs]))


def default_groups(family: Family, graphs: Sequence[Graph]) -> list[Group]:
    """The paper's groups, or their nearest in this corpus's labels, or its five commonest."""
    if graphs[0].kind == "amr":
        return [Group(family, name) for name in _AMR_GROUPS if family == "relations"]
    if family == "tags":
        labels = Counter(tag for graph in graphs for tag in (*graph.upos, *graph.xpos))
    else:
        labels = Counter(edge.label.split(":")[0] for graph in graphs for edge in graph.edges)
    for names in _TAG_CHOICES if family == "tags" else _RELATION_CHOICES:
        if sum(name.split("+")[0] in labels for name in names) >= len(names) - 1:
            return [Group(family, name) for name in names]
    common = [name for name, _ in labels.most_common() if name.lower() not in (NO_TAG, "punct")]
    return [Group(family, name) for name in common[:5]]


def least_budget(nodes: int) -> int:
    """A rarer group would pull every group's budget down into the noise."""
    return max(LEAST_NODES, round(_LEAST_SHARE * nodes))


def perturbed(
    embedding: np.ndarray, rows: np.ndarray, recipe: Recipe, kind: GraphKind, layout: Layout
) -> Variable:
    """Z' for these rows.

    The paper puts Gaussian noise there. A strong critic would spot the noise and learn which tag
    it marks, so for that critic the rows come from the same position of a wrong graph.
    """
    if recipe.critic == "contrastive":
        swapped = embedding.copy()
        swapped[rows] = embedding[layout.wrong_rows[rows]]
        return Variable(swapped, one_scale=True)
    noise = np.zeros((len(embedding), 1), dtype=np.float32)
    # The paper's text mixes half noise into an AMR's nodes. Its code replaces them wholly.
    noise[rows] = 0.5 if kind == "amr" and not recipe.published else 1.0
    return Variable(embedding, keep=1 - noise, noise=noise)
