"""What single attention heads say about a tree (Clark and others 2019).

Attention is an array of (layer, head, word, word), as `encoders.attention` gives it.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from probing.corpus.graph import Edge, Graph
from probing.structural.gold import heads_and_labels

ALL = "all"  # the group that holds every relation


class Head(NamedTuple):
    """An attention head. Both numbers count from 1."""

    layer: int
    number: int

    def __str__(self) -> str:
        return f"{self.layer}-{self.number}"

    def of(self, attention: np.ndarray) -> np.ndarray:
        """Return this head's part of an array that begins with the axes (layer, head)."""
        return attention[self.layer - 1, self.number - 1]


class Direction(Enum):
    """Which end of an arc attends to the other."""

    TO_HEAD = "to_head"
    TO_DEPENDENT = "to_dependent"

    @property
    def meaning(self) -> str:
        if self is Direction.TO_HEAD:
            return "the dependent attends to the word that it depends on"
        return "a word attends to its dependent"


DIRECTIONS = tuple(Direction)


def guesses(attention: np.ndarray) -> np.ndarray:
    """Turn (..., word, word) attention into the other word that each word attends to most.

    The guess is -1 for a word that attends to no other, such as a decoder's first.
    """
    is_itself = np.eye(attention.shape[-1], dtype=bool)
    to_others = np.where(is_itself, 0, attention)
    chosen = to_others.argmax(axis=-1)
    strongest = np.take_along_axis(to_others, chosen[..., None], axis=-1)[..., 0]
    return np.where(strongest > 0, chosen, -1)


def scored_arcs(tree: Graph) -> list[Edge]:
    """Return the arcs that heads are scored on: those without punctuation, less their subtypes."""
    heads, relations = heads_and_labels(tree)
    kept = ~tree.punctuation()
    return [
        Edge(head, dependent, relations[dependent])
        for dependent, head in enumerate(heads)
        if head >= 0 and kept[head] and kept[dependent]
    ]


def arcs_found(attention: np.ndarray, arcs: Sequence[Edge]) -> np.ndarray:
    """Say which heads guess each arc, as a mask of (arc, direction, layer, head)."""
    guessed = guesses(attention)
    heads = np.array([arc.head for arc in arcs], dtype=int)
    dependents = np.array([arc.dependent for arc in arcs], dtype=int)
    by_direction = [guessed[..., dependents] == heads, guessed[..., heads] == dependents]
    return np.moveaxis(np.stack(by_direction), -1, 0)
