"""What single attention heads say about a tree (Clark and others 2019).

Attention is an array of (layer, head, word, word), as `encoders.attention` gives it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from probing.corpus.graph import Edge, Graph
from probing.measures import Measure, Uncertainty, count, register
from probing.structural.reader import Observation

ALL = "all"  # the group that holds every relation
FIXED_OFFSET = "fixed-offset"  # a control
# With fewer arcs on dev, the best of some hundreds of heads is mostly the luckiest.
LEAST_ARCS = 100

ARCS = count("arcs", "Arcs", "This is the number of a relation's arcs in the test sentences.")
HEAD_ACCURACY = register(
    Measure(
        "head_accuracy",
        "Head accuracy",
        "Head accuracy is the share of a relation's arcs in which one word attends most to the "
        "other.",
        is_share=True,
        uncertainty=Uncertainty.ITEMS,
        count=ARCS.name,
    )
)
BEST_HEAD = count("best_head", "Best head", "This head of its layer does best on the dev split.")
OFFSET = count(
    "offset", "Offset", "A word most often depends on the word this many places to its right."
)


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
    kept = ~tree.punctuation()
    return [
        Edge(head, dependent, label.split(":")[0] or label)
        for head, dependent, label in tree.anchor_edges()
        if kept[head] and kept[dependent]
    ]


def arcs_found(attention: np.ndarray, arcs: Sequence[Edge]) -> np.ndarray:
    """Say which heads guess each arc, as a mask of (arc, direction, layer, head)."""
    guessed = guesses(attention)
    heads = np.array([arc.head for arc in arcs], dtype=int)
    dependents = np.array([arc.dependent for arc in arcs], dtype=int)
    by_direction = [guessed[..., dependents] == heads, guessed[..., heads] == dependents]
    return np.moveaxis(np.stack(by_direction), -1, 0)


def head_setting(number: int, direction: Direction) -> str:
    """Return the `setting` of a head's row in the results table. The row has its layer.

    >>> head_setting(11, Direction.TO_HEAD)
    'head=11;direction=to_head'
    """
    return f"head={number};direction={direction.value}"


class _Tally:
    """The arcs of one relation in one split."""

    def __init__(self) -> None:
        self.found = np.zeros((1, 1, 1), dtype=int)  # It grows to (direction, layer, head).
        self.offsets: Counter[int] = Counter()

    @property
    def arcs(self) -> int:
        return self.offsets.total()

    def add(self, arc: Edge, found: np.ndarray) -> None:
        self.found = self.found + found
        self.offsets[arc.head - arc.dependent] += 1


class HeadSurvey:
    """Each head's accuracy for each relation. It keeps counts, and no sentence's attention.

    Heads, directions and offsets are chosen on dev, and scored on test.
    """

    def __init__(self) -> None:
        self._tallies: dict[tuple[str, str], _Tally] = defaultdict(_Tally)

    def add(self, split: str, graph: Graph, inputs: np.ndarray) -> None:
        arcs = scored_arcs(graph)
        for arc, found in zip(arcs, arcs_found(inputs, arcs), strict=True):
            for group in {arc.label, ALL}:
                self._tallies[split, group].add(arc, found)

    def observations(self) -> Iterator[Observation]:
        for group in sorted({group for _, group in self._tallies}):
            dev, test = self._tallies["dev", group], self._tallies["test", group]
            least = 1 if group == ALL else LEAST_ARCS
            if group and dev.arcs >= least and test.arcs:
                yield from _observations(group, dev, test)


def _observations(group: str, dev: _Tally, test: _Tally) -> Iterator[Observation]:
    yield Observation(ARCS, test.arcs, group)

    # Sentences come in any order, so a tie must not go to the offset that was met first.
    offset = max(sorted(dev.offsets), key=dev.offsets.__getitem__)
    yield Observation(OFFSET, offset, group)
    yield Observation(HEAD_ACCURACY, test.offsets[offset] / test.arcs, group, control=FIXED_OFFSET)

    directions = dev.found.argmax(axis=0)
    accuracies = np.take_along_axis(test.found, directions[None], axis=0)[0] / test.arcs
    for (layer, number), accuracy in np.ndenumerate(accuracies):
        setting = head_setting(number + 1, DIRECTIONS[directions[layer, number]])
        yield Observation(HEAD_ACCURACY, float(accuracy), group, layer + 1, setting)

    layer, number = divmod(int(dev.found.max(axis=0).argmax()), accuracies.shape[1])
    best = Head(layer + 1, number + 1)
    yield Observation(BEST_HEAD, best.number, group, best.layer)
    yield Observation(HEAD_ACCURACY, float(best.of(accuracies)), group, best.layer)
