"""What Parsescope must know of a kind of probe."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from probing.formalisms import Formalism
from probing.structural import scores
from probing.structural.gold import Gold, LengthGroup
from probing.structural.probe import Probe, squared_distances

if TYPE_CHECKING:  # a page reads readers, and must not wait for torch
    from probing.structural.fit import TrainingSet

# A group's words in the probe's space: (sentence, anchor, rank).
Points = Callable[[LengthGroup], np.ndarray]


class Parse(NamedTuple):
    """A directed, labelled tree. Both arrays are (..., anchor)."""

    heads: np.ndarray  # -1 at the root and at punctuation
    labels: np.ndarray  # empty at punctuation


class Reader(ABC):
    """A kind of probe. By default its tree is the minimum spanning tree of squared distances."""

    name: str  # in `--probes`, and in its files' names
    description: str  # follows the name in a sentence
    measures: tuple[scores.Measure, ...] = (scores.UUAS, scores.DSPR)
    draws_tree = True
    parses = False  # it reads directions and labels too
    has_control_task = False
    cost = 1.0  # of a fit, where a distance probe's is 1

    @property
    def variant(self) -> str:
        """The reader's name in the results table."""
        return self.name

    @property
    def chooser(self) -> scores.Measure:
        """The measure by which a layer is chosen on the dev split."""
        return self.measures[0]

    def suits(self, formalism: Formalism) -> bool:
        return True

    @abstractmethod
    def fit(self, data: "TrainingSet", seed: int) -> Probe: ...

    def read(self, points: np.ndarray) -> np.ndarray:
        """Turn (..., anchor, rank) points into what a figure shows.

        By default that is their squared distances, (..., anchor, anchor).
        """
        return squared_distances(points)

    def parse(self, probe: Probe, points: np.ndarray, kept: np.ndarray) -> Parse:
        """Return each sentence's directed, labelled tree. Only a reader that `parses` can.

        `points` is (sentence, anchor, rank), and `kept` marks the anchors that are not punctuation.
        """
        raise NotImplementedError

    def score(self, probe: Probe, points: Points, gold: Gold) -> scores.Scored:
        return scores.score_distances(gold, lambda group: self.read(points(group)))
