"""Worm's Eye: which nodes a group names, and how they are perturbed."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from probing.birdseye.layout import Layout
from probing.birdseye.recipes import Recipe
from probing.birdseye.variables import Variable
from probing.corpus.graph import Graph
from probing.formalisms import formalism_named
from probing.formalisms.formalism import GroupFamily

GROUP_FAMILIES: tuple[GroupFamily, ...] = get_args(GroupFamily)
LEAST_NODES = 30
_LEAST_SHARE = 0.01


class Group(NamedTuple):
    """A tag (UPOS or XPOS) or a relation. `obl+nmod` joins two; `nmod` includes `nmod:poss`."""

    family: GroupFamily
    name: str

    def has_label(self, label: str, kind: str) -> bool:
        pattern = formalism_named(kind).label_groups.get(self.name)
        if pattern:
            return bool(pattern.fullmatch(label))
        names = {self.name, *self.name.split("+")}
        return label in names or (self.family == "relations" and label.split(":")[0] in names)

    def anchors(self, graph: Graph, heads: bool = True) -> np.ndarray:
        """Mark the anchors that carry the tag, or that are dependents in the relation.

        With `heads`, the relation's heads are marked too.
        """
        marked = np.zeros(len(graph.anchors), dtype=bool)
        if self.family == "tags":
            for tags in filter(None, (graph.upos, graph.xpos)):
                marked |= [self.has_label(tags[each.word], graph.kind) for each in graph.anchors]
            return marked
        anchor = graph.anchor_of_node
        for head, dependent, label in graph.edges:
            if self.has_label(label, graph.kind):
                ends = (head, dependent) if heads else (dependent,)
                marked[[anchor[node] for node in ends if node in anchor]] = True
        return marked

    def rows(self, graphs: Sequence[Graph]) -> np.ndarray:
        """Return the group's row numbers in a variable over these graphs."""
        return np.flatnonzero(np.concatenate([self.anchors(graph) for graph in graphs]))


def default_groups(family: GroupFamily, graphs: Sequence[Graph]) -> list[Group]:
    names = formalism_named(graphs[0].kind).usual_groups(family, graphs)
    return [Group(family, name) for name in names]


def least_budget(nodes: int) -> int:
    """Return the fewest nodes that a group must have, in a sample of this many.

    A rarer group would pull every group's budget down into the noise.
    """
    return max(LEAST_NODES, round(_LEAST_SHARE * nodes))


def perturbed(
    embedding: np.ndarray, rows: np.ndarray, recipe: Recipe, kind: str, layout: Layout
) -> Variable:
    """Return Z', which is the embedding with these rows perturbed.

    The paper puts Gaussian noise there. A strong critic would spot the noise and learn which tag
    it marks, so for that critic the rows come from the same position of a wrong graph.
    """
    if recipe.critic == "contrastive":
        swapped = embedding.copy()
        swapped[rows] = embedding[layout.wrong_rows[rows]]
        return Variable(swapped, one_scale=True)
    noise = np.zeros((len(embedding), 1), dtype=np.float32)
    # The paper's text mixes half noise into an AMR's nodes. Its code replaces them wholly.
    noise[rows] = 1.0 if recipe.published else formalism_named(kind).noise_share
    return Variable(embedding, keep=1 - noise, noise=noise)
