"""What a reader returns, and the one scorer of each kind, for studies and pages alike.

A structure holds a batch of sentences of one length, so each array begins with an axis of
sentences. A page's batch is one sentence, at one layer or at several.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from probing.corpus.nested import Phrase
from probing.structural.decode import Pair, shallowest, spanning_parents
from probing.structural.gold import LengthGroup

# Each name has an array with one value for each sentence. A measure pools them.
SentenceScores = dict[str, np.ndarray]


class Structure(ABC):
    @abstractmethod
    def compare(self, reference: LengthGroup) -> SentenceScores:
        """Count, for each sentence, what the reference has and what this structure has right."""

    def correlate(self, reference: LengthGroup) -> SentenceScores:
        """Return the rank correlations with the reference. They are slow, and pages do without."""
        return {}


@dataclass(frozen=True, eq=False)
class Depths(Structure):
    """How far each word is from the root."""

    depths: np.ndarray  # (sentence, anchor)
    kept: np.ndarray  # (sentence, anchor), false at punctuation

    def compare(self, reference: LengthGroup) -> SentenceScores:
        is_right = reference.is_top(shallowest(self.depths, self.kept))
        return {"root": np.where(self.kept.any(axis=1), is_right, np.nan)}

    def correlate(self, reference: LengthGroup) -> SentenceScores:
        return {"nspr": spearman(self.depths, reference.depths)}


@dataclass(frozen=True, eq=False)
class Links(Structure):
    """A tree with no directions: the minimum spanning tree of the distances."""

    distances: np.ndarray  # (sentence, anchor, anchor)
    kept: np.ndarray  # (sentence, anchor), false at punctuation

    @classmethod
    def join(cls, batches: Sequence[Any]) -> "Links":
        """Return batches of this class and of one length as a single batch."""
        distances = np.concatenate([batch.distances for batch in batches])
        return cls(distances, np.concatenate([batch.kept for batch in batches]))

    @cached_property
    def parents(self) -> np.ndarray:
        """The tree as (sentence, anchor), with -1 at one word and at punctuation."""
        return spanning_parents(self.distances, self.kept)

    def edges(self, sentence: int = 0) -> list[Pair]:
        """Return one sentence's tree as sorted pairs (left, right)."""
        linked = enumerate(self.parents[sentence].tolist())
        return sorted((min(word, other), max(word, other)) for word, other in linked if other >= 0)

    def found(self, reference: LengthGroup) -> np.ndarray:
        """Say for each of the reference's edges whether the tree has it."""
        sentence, left, right = reference.edges.T
        return (self.parents[sentence, left] == right) | (self.parents[sentence, right] == left)

    def compare(self, reference: LengthGroup) -> SentenceScores:
        sentence = reference.edges[:, 0]
        count = len(reference.graphs)
        return {
            "edges": np.bincount(sentence, minlength=count),
            "found": np.bincount(sentence, self.found(reference), minlength=count),
        }

    def correlate(self, reference: LengthGroup) -> SentenceScores:
        return {"dspr": mean_of_defined(spearman(self.distances, reference.distances))}


class Parse(NamedTuple):
    """The heads and relations of a directed tree. Both arrays are (..., anchor)."""

    heads: np.ndarray  # -1 at the root and at punctuation
    labels: np.ndarray  # empty at punctuation


@dataclass(frozen=True, eq=False)
class LabelledTree(Links):
    """A tree whose edges have directions and names. It need not follow the distances."""

    parse: Parse

    @classmethod
    def join(cls, batches: Sequence[Any]) -> "LabelledTree":
        links = Links.join(batches)
        heads = np.concatenate([batch.parse.heads for batch in batches])
        labels = np.concatenate([batch.parse.labels for batch in batches])
        return cls(links.distances, links.kept, Parse(heads, labels))

    @cached_property
    def parents(self) -> np.ndarray:
        return self.parse.heads

    def headed(self, reference: LengthGroup) -> np.ndarray:
        """Say for each word whether it has the reference's head."""
        return self.kept & (self.parse.heads == reference.heads)

    def named(self, reference: LengthGroup) -> np.ndarray:
        """Say for each word whether it has the reference's head and relation."""
        return self.headed(reference) & (self.parse.labels == reference.labels)

    def compare(self, reference: LengthGroup) -> SentenceScores:
        return super().compare(reference) | {
            "words": self.kept.sum(axis=1),
            "headed": self.headed(reference).sum(axis=1),
            "named": self.named(reference).sum(axis=1),
        }


@dataclass(frozen=True, eq=False)
class Phrases(Structure):
    """The groups of words that each sentence's tree keeps together."""

    phrases: Sequence[Collection[Phrase]]

    def compare(self, reference: LengthGroup) -> SentenceScores:
        """The phrases of both trees stand where links have edges, so a match is found twice."""
        found, both = [], []
        for read, wanted in zip(self.phrases, reference.phrases, strict=True):
            found.append(2 * len(set(read) & set(wanted)))
            both.append(len(read) + len(wanted))
        return {"found": np.array(found), "edges": np.array(both)}


def chain(kept: np.ndarray) -> Links:
    """Return the baseline that links each word to the next."""
    count, length = kept.shape
    places = np.arange(length)
    return Links(np.broadcast_to(np.abs(places[:, None] - places), (count, length, length)), kept)


def chain_depths(kept: np.ndarray) -> Depths:
    """Return the depths of the chain, whose root is the first word."""
    return Depths(np.broadcast_to(np.arange(kept.shape[1]), kept.shape), kept)


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rank correlation along the last axis: 0 if `first` is constant, NaN if `second` is."""
    from scipy.stats import rankdata

    middle = (first.shape[-1] + 1) / 2
    a, b = rankdata(first, axis=-1) - middle, rankdata(second, axis=-1) - middle
    spread_a, spread_b = np.square(a).sum(axis=-1), np.square(b).sum(axis=-1)
    correlation = (a * b).sum(axis=-1) / np.sqrt(np.maximum(spread_a * spread_b, 1e-12))
    return np.where(spread_b > 0, correlation, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    defined = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(defined, values, 0).sum(axis=-1) / defined.sum(axis=-1)
