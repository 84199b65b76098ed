"""UUAS, DSpr, Root and NSpr, as in Hewitt and Manning's code.

Scores are kept a sentence at a time, so that a corpus figure, a bootstrap interval and a paired
difference all come from the same arrays.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from probing.structural.decode import shallowest, spanning_parents
from probing.structural.gold import Gold, LengthGroup

# Predictions for a group: (sentence, anchor, anchor) distances, or (sentence, anchor) depths.
Predict = Callable[[LengthGroup], np.ndarray]
SentenceScores = dict[str, np.ndarray]
# This pairs the scores with, for each group, which of its reference edges the tree found.
Scored = tuple[SentenceScores, list[np.ndarray]]

SPEARMAN_LENGTHS = (5, 50)


class Measure(NamedTuple):
    name: str
    title: str
    meaning: str
    is_share: bool  # printed out of 100; else a correlation
    pool: Callable[[Mapping[str, np.ndarray], np.ndarray], np.ndarray]  # of weighted sentences

    def of(self, scores: Mapping[str, np.ndarray], weights: np.ndarray | None = None) -> np.ndarray:
        """Return the measure over all sentences, or NaN if it is undefined.

        `weights` is (..., sentence), and says how many times each sentence counts.
        """
        with np.errstate(invalid="ignore", divide="ignore"):
            return self.pool(scores, np.ones(len(scores["length"])) if weights is None else weights)


def share(name: str, title: str, meaning: str, part: str, whole: str) -> Measure:
    """Return a measure that divides the sentences' total of `part` by their total of `whole`."""

    def pool(scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
        return (weights @ scores[part]) / (weights @ scores[whole])

    return Measure(name, title, meaning, is_share=True, pool=pool)


def _mean_root(scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    counted = np.isfinite(scores["root"])
    return (weights @ np.where(counted, scores["root"], 0)) / (weights @ counted)


def _by_length(name: str, scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    lengths = scores["length"].astype(int)
    values = scores[name]
    in_length = lengths[:, None] == np.arange(SPEARMAN_LENGTHS[0], SPEARMAN_LENGTHS[1] + 1)
    in_length &= np.isfinite(values)[:, None]
    by_length = (weights @ np.where(in_length, values[:, None], 0)) / (weights @ in_length)
    return _mean_of_defined(by_length)


UUAS = share(
    "uuas", "UUAS", "UUAS is the share of gold edges that the probe's tree finds.", "found", "edges"
)
DSPR = Measure(
    "dspr",
    "DSpr",
    "DSpr is the rank correlation of predicted with gold distances.",
    is_share=False,
    pool=partial(_by_length, "dspr"),
)
ROOT = Measure(
    "root",
    "Root",
    "Root is the share of sentences whose shallowest word is the gold root.",
    is_share=True,
    pool=_mean_root,
)
NSPR = Measure(
    "nspr",
    "NSpr",
    "NSpr is the rank correlation of predicted with gold depths.",
    is_share=False,
    pool=partial(_by_length, "nspr"),
)


def score_distances(gold: Gold, predict: Predict, heads: Predict | None = None) -> Scored:
    """The tree is the distances' minimum spanning tree, unless its `heads` are given."""
    scores = _blank(gold, "edges", "found", "dspr")
    found_by_group = []
    for group in gold.groups:
        distances = predict(group)
        parents = heads(group) if heads else spanning_parents(distances, group.kept)
        sentence, left, right = group.edges.T
        found = (parents[sentence, left] == right) | (parents[sentence, right] == left)
        found_by_group.append(found)
        count = len(group.members)
        scores["edges"][group.members] = np.bincount(sentence, minlength=count)
        scores["found"][group.members] = np.bincount(sentence, found, minlength=count)
        scores["dspr"][group.members] = _mean_of_defined(spearman(distances, group.distances))
    return scores, found_by_group


def score_depths(gold: Gold, predict: Predict) -> SentenceScores:
    """Where the root is unaligned or is punctuation, any shallowest scored anchor is right."""
    scores = _blank(gold, "root", "nspr")
    for group in gold.groups:
        depths = predict(group)
        sentences = np.arange(len(depths))
        chosen = group.depths[sentences, shallowest(depths, group.kept)]
        best = group.depths[sentences, shallowest(group.depths, group.kept)]
        scores["root"][group.members] = np.where(group.kept.any(axis=1), chosen == best, np.nan)
        scores["nspr"][group.members] = spearman(depths, group.depths)
    return scores


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rank correlation along the last axis: 0 if `first` is constant, NaN if `second` is."""
    from scipy.stats import rankdata

    middle = (first.shape[-1] + 1) / 2
    a, b = rankdata(first, axis=-1) - middle, rankdata(second, axis=-1) - middle
    spread_a, spread_b = np.square(a).sum(axis=-1), np.square(b).sum(axis=-1)
    correlation = (a * b).sum(axis=-1) / np.sqrt(np.maximum(spread_a * spread_b, 1e-12))
    return np.where(spread_b > 0, correlation, np.nan)


def linear_distances(group: LengthGroup) -> np.ndarray:
    """The Linear baseline: a chain from left to right."""
    places = np.arange(group.length)
    return np.broadcast_to(np.abs(places[:, None] - places), group.distances.shape)


def linear_depths(group: LengthGroup) -> np.ndarray:
    return np.broadcast_to(np.arange(group.length), group.depths.shape)


def _blank(gold: Gold, *names: str) -> SentenceScores:
    lengths = np.array([len(graph.anchors) for graph in gold.graphs], dtype=np.float64)
    return {"length": lengths} | {name: np.zeros(len(gold)) for name in names}


def _mean_of_defined(values: np.ndarray) -> np.ndarray:
    defined = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return np.where(defined, values, 0).sum(axis=-1) / defined.sum(axis=-1)
