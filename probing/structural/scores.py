"""UUAS, DSpr, Root and NSpr, as in Hewitt and Manning's code.

Scores are kept a sentence at a time, so that a corpus figure, a bootstrap interval and a paired
difference all come from the same arrays.
"""

from collections.abc import Callable, Mapping

import numpy as np

from probing.structural.decode import shallowest, spanning_parents
from probing.structural.gold import Gold, LengthGroup

# Predictions for a group: (sentence, anchor, anchor) distances, or (sentence, anchor) depths.
Predict = Callable[[LengthGroup], np.ndarray]
SentenceScores = dict[str, np.ndarray]

MEASURES_OF_DISTANCE = ("uuas", "dspr")
MEASURES_OF_DEPTH = ("root", "nspr")
_SPEARMAN_LENGTHS = (5, 50)


def score_distances(gold: Gold, predict: Predict) -> tuple[SentenceScores, list[np.ndarray]]:
    """The scores, and for each group which of its reference edges the tree found."""
    scores = _blank(gold, "edges", "found", "dspr")
    found_by_group = []
    for group in gold.groups:
        distances = predict(group)
        parents = spanning_parents(distances, group.kept)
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


def corpus_score(
    measure: str, scores: Mapping[str, np.ndarray], weights: np.ndarray | None = None
) -> np.ndarray:
    """One measure over all sentences; NaN if undefined. `weights` is (..., sentence) counts."""
    lengths = scores["length"].astype(int)
    weights = np.ones(len(lengths)) if weights is None else weights
    with np.errstate(invalid="ignore", divide="ignore"):
        if measure == "uuas":
            return (weights @ scores["found"]) / (weights @ scores["edges"])
        values = scores[measure]
        counted = np.isfinite(values)
        if measure == "root":
            return (weights @ np.where(counted, values, 0)) / (weights @ counted)
        in_length = lengths[:, None] == np.arange(_SPEARMAN_LENGTHS[0], _SPEARMAN_LENGTHS[1] + 1)
        in_length &= counted[:, None]
        by_length = (weights @ np.where(in_length, values[:, None], 0)) / (weights @ in_length)
        return _mean_of_defined(by_length)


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
