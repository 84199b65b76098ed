"""Phrases, read from a distance probe and a depth probe together, and their bracket F1.

In a tree, two words' lowest common ancestor lies at (depth_i + depth_j - distance_ij) / 2. The
clusters whose mean of that is greatest merge, again and again. A cluster that is no deeper than
its parent by a margin is then dissolved, so a phrase may have more than two parts.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from probing.corpus.nested import Phrase
from probing.encoders.names import LEFT_BRANCHING, RIGHT_BRANCHING
from probing.measures import count, share
from probing.structural import scores
from probing.structural.gold import Gold
from probing.structural.probe import Probe
from probing.structural.reader import LinearReader
from probing.structural.structures import Phrases, SentenceScores

if TYPE_CHECKING:
    from probing.structural.fit import TrainingSet

Clusters = dict[Phrase, float]  # how far each lies below its parent

MARGIN = "margin"  # among a probe's arrays, and in the results table
MARGINS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
count(MARGIN, "Margin", "A phrase counts if it lies this much deeper than its parent.")
BRACKET_F1 = share(
    "bracket_f1",
    "Bracket F1",
    "Bracket F1 is the share of phrases, counted over the gold tree and the probe's, that are in "
    "both. A phrase is a group of words that a tree keeps together.",
    "found",
    "edges",
)
# Each function turns the words that are scored into the phrases of a tree that needs no model.
BRANCHINGS: dict[str, Callable[[Phrase], list[Phrase]]] = {
    RIGHT_BRANCHING: lambda words: [words[start:] for start in range(1, len(words) - 1)],
    LEFT_BRANCHING: lambda words: [words[:stop] for stop in range(2, len(words))],
}


def branching(name: str, kept: np.ndarray) -> list[Phrase]:
    """Return the phrases of the baseline of this name over the kept words."""
    return BRANCHINGS[name](tuple(np.flatnonzero(kept).tolist()))


def clusters(
    distances: np.ndarray, depths: np.ndarray, kept: np.ndarray, is_ordered: bool = True
) -> Clusters:
    """Cluster the kept words in a binary tree, and return each cluster's gap to its parent."""
    words = np.flatnonzero(kept)
    means = ((depths[:, None] + depths.astype(float) - distances) / 2)[np.ix_(words, words)]
    means = np.nan_to_num(means)
    members: list[Phrase] = [(word,) for word in words.tolist()]
    alive = np.arange(len(words))
    heights: dict[Phrase, float] = {}
    below: dict[Phrase, float] = {}
    while len(alive) > 1:
        if is_ordered:
            left, right = alive[:-1], alive[1:]
        else:
            left, right = (alive[places] for places in np.triu_indices(len(alive), 1))
        best = means[left, right].argmax()
        first, second = left[best], right[best]
        parts = (members[first], members[second])
        height = float(means[first, second])
        below |= {part: heights[part] - height for part in parts if len(part) > 1}
        # The merged cluster takes the place of its first part.
        members[first] = tuple(sorted(parts[0] + parts[1]))
        heights[members[first]] = height
        share = len(parts[0]) / len(members[first])
        means[first] = means[:, first] = share * means[first] + (1 - share) * means[second]
        alive = alive[alive != second]
    return below


def beyond(margin: float, below: Clusters) -> list[Phrase]:
    """Return the clusters that lie more than `margin` below their parents, as sorted phrases."""
    return sorted(phrase for phrase, gap in below.items() if gap > margin + 1e-9)


def best_margin(dev: Gold, trees: Sequence[Clusters]) -> float:
    """Return the margin that gives these trees the best bracket F1 on `dev`."""

    def f1(margin: float) -> float:
        return float(BRACKET_F1.of(score_phrases(dev, [beyond(margin, tree) for tree in trees])))

    return max(MARGINS, key=f1)


def score_phrases(gold: Gold, read: Sequence[Collection[Phrase]]) -> SentenceScores:
    return scores.score(gold, lambda group: Phrases([read[member] for member in group.members]))


@dataclass(eq=False)
class PhraseReader(LinearReader):
    """A distance probe as it reads trees whose words are leaves. It needs the depths as well."""

    distance: LinearReader
    is_ordered: bool = True
    measures = BRACKET_F1, scores.DSPR

    def __post_init__(self) -> None:
        self.name = self.distance.name
        self.title = self.distance.title
        self.description = self.distance.description
        self.has_control_task = self.distance.has_control_task

    def fit(self, data: "TrainingSet", seed: int) -> Probe:
        return self.distance.fit(data, seed)
