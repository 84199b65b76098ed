"""A measure is a value: its stored name, what people call it, and how its interval is made.

A module that defines a measure passes it through `register`, and the results table, the reports
and the pages then know it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

# A pool turns each sentence's scores and weights into the figure of a whole corpus.
Pool = Callable[[Mapping[str, np.ndarray], np.ndarray], np.ndarray]


class Uncertainty(Enum):
    """What the 95% interval of a measure covers."""

    NONE = auto()  # A count or a setting has no interval.
    SENTENCES = auto()  # The test sentences are resampled.
    REPEATS = auto()  # Each repeat is a new estimate, and their mean has Student's interval.
    ITEMS = auto()  # A share of items has Wilson's interval. The measure `count` counts them.


class Basis(Enum):
    """The sample that a measure is taken on."""

    HELD_OUT = auto()  # the dev or test sentences of the probes
    INFORMATION = auto()  # the sample for mutual information
    OTHER = auto()


@dataclass(frozen=True)
class Measure:
    name: str  # in the results table
    title: str
    meaning: str  # one sentence, for a first-year student
    is_share: bool = False  # A share is printed out of 100.
    pool: Pool | None = None  # for a measure that is kept a sentence at a time
    uncertainty: Uncertainty = Uncertainty.SENTENCES
    basis: Basis = Basis.HELD_OUT
    count: str = ""  # the measure whose row of the same group says how many items there were
    # The measure whose row holds the standard error of this one's gap to its controls. Where there
    # is such a row, the interval has that gap's reach.
    paired_error: str = ""

    def of(self, scores: Mapping[str, np.ndarray], weights: np.ndarray | None = None) -> np.ndarray:
        """Return the measure over all sentences, or NaN if it is undefined.

        `weights` is (..., sentence), and says how many times each sentence counts.
        """
        assert self.pool
        with np.errstate(invalid="ignore", divide="ignore"):
            return self.pool(scores, np.ones(len(scores["length"])) if weights is None else weights)


MEASURES: dict[str, Measure] = {}


def register(measure: Measure) -> Measure:
    MEASURES[measure.name] = measure
    return measure


def share(name: str, title: str, meaning: str, part: str, whole: str) -> Measure:
    """Register a measure that divides the sentences' total of `part` by their total of `whole`."""

    def pool(scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
        return (weights @ scores[part]) / (weights @ scores[whole])

    return register(Measure(name, title, meaning, is_share=True, pool=pool))


def count(name: str, title: str, meaning: str, basis: Basis = Basis.HELD_OUT) -> Measure:
    """Register a count, or another value that has no interval."""
    return register(Measure(name, title, meaning, uncertainty=Uncertainty.NONE, basis=basis))


def names_with(uncertainty: Uncertainty) -> list[str]:
    return [name for name, measure in MEASURES.items() if measure.uncertainty is uncertainty]


def names_taken_on(basis: Basis) -> list[str]:
    return [name for name, measure in MEASURES.items() if measure.basis is basis]


def _estimate(name: str, title: str, meaning: str, basis: Basis = Basis.INFORMATION) -> Measure:
    return register(Measure(name, title, meaning, uncertainty=Uncertainty.REPEATS, basis=basis))


def _of_edits(
    name: str, title: str, meaning: str, paired_error: str, items: str = "", is_share: bool = False
) -> Measure:
    uncertainty = Uncertainty.ITEMS if is_share else Uncertainty.NONE
    return register(
        Measure(name, title, meaning, is_share, None, uncertainty, Basis.OTHER, items, paired_error)
    )


# The measures of the probes stand beside their readers, in structural/. These are all the others.
count("recall", "Recall", "Recall is the share of a group's gold edges that a tree finds.")
count(
    "expected_recall",
    "Recall that length predicts",
    "This is the recall that a group would have if only the lengths of its edges mattered.",
)
count("edges", "Edges", "This is the number of gold edges in a group.")
count("confusion", "Confusions", "This counts the words of one relation that are given another.")

_estimate("mi", "MI", "MI is the information, in nats, that the vectors hold about the graph.")
_estimate("word_mi", "MI of a group", "This is MI, taken over the words of one group.")
_estimate("mig", "MIG", "MIG is the share of the graph's information that the vectors hold.")
_estimate("mil", "MIL", "MIL is the share of MI that is lost when a group of nodes is corrupted.")
_estimate("mig_share", "Share of MIG", "This is MIG, taken over the words of one group.")
_estimate("mi_share", "Share of MI", "This is the share of MI that is left when noise is added.")
_estimate("auc", "AUC", "AUC is the chance that an edge outranks a pair of words that is no edge.")
_estimate("gaussian_mi", "MI of Gaussians", "This is MI where its value is known.", Basis.OTHER)
count("no_peer", "Words with no peer", "These words have none to be told from.", Basis.INFORMATION)
count("budget", "Budget", "This many nodes of each group are corrupted.", Basis.INFORMATION)
count("nodes_in_tags", "Nodes", "This many nodes have the tag.", Basis.INFORMATION)
count("nodes_in_relations", "Nodes", "This many nodes have the relation.", Basis.INFORMATION)

PAIRS = count("pairs", "Pairs", "This is the number of minimal pairs in a suite.", Basis.OTHER)
PAIRS_TOO_LONG = count(
    "pairs_too_long", "Pairs left out", "These pairs are too long for the model.", Basis.OTHER
)
PAIR_ACCURACY = _of_edits(
    "pair_accuracy",
    "Accuracy",
    "Accuracy is the share of minimal pairs in which the model prefers the good sentence.",
    "pair_gap_error",
    PAIRS.name,
    is_share=True,
)
POOLED_PAIR_ACCURACY = register(
    Measure(
        "pooled_pair_accuracy",
        "Accuracy over suites",
        "This is the accuracy on all minimal pairs together, or on those of one phenomenon.",
        is_share=True,
        uncertainty=Uncertainty.ITEMS,
        basis=Basis.OTHER,
    )
)
_of_edits(
    "pair_change",
    "Change in accuracy",
    "This is how far an edit moves the accuracy on minimal pairs.",
    "pair_change_error",
    PAIRS.name,
)
_of_edits(
    "pair_gap",
    "Gap to the controls",
    "This is the accuracy after an edit, less that after random edits of the same size.",
    "pair_gap_error",
    PAIRS.name,
)
_of_edits(
    "rewire_effect",
    "Effect of rewiring",
    "This is how far a new tree moves the model's choice of a word.",
    "rewire_gap_error",
)
_of_edits(
    "rewire_gap",
    "Gap to the controls",
    "This is the effect of rewiring, less that of random edits of the same size.",
    "rewire_gap_error",
)
