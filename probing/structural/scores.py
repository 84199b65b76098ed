"""UUAS, DSpr, Root and NSpr, as in Hewitt and Manning's code.

Scores are kept a sentence at a time, so that a corpus figure, a bootstrap interval and a paired
difference all come from the same arrays.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from probing.measures import Measure, register, share
from probing.structural.gold import Gold, LengthGroup
from probing.structural.structures import (
    SentenceScores,
    Structure,
    chain,
    chain_depths,
    mean_of_defined,
)

# This gives the structure that was read from a group of sentences.
Read = Callable[[LengthGroup], Structure]

SPEARMAN_LENGTHS = (5, 50)


def score(gold: Gold, read: Read, correlations: bool = True) -> SentenceScores:
    """Compare each group's structure with its gold graphs, and return the scores in their order."""
    lengths = [len(graph.anchors) for graph in gold.graphs]
    scores = {"length": np.array(lengths, dtype=np.float64)}
    for group in gold.groups:
        structure = read(group)
        of_group = structure.compare(group)
        if correlations:
            of_group |= structure.correlate(group)
        for name, values in of_group.items():
            scores.setdefault(name, np.zeros(len(gold)))[group.members] = values
    return scores


def score_chain(gold: Gold) -> SentenceScores:
    """Score the links and the depths of the chain from left to right, which needs no model."""
    links = score(gold, lambda group: chain(group.kept))
    return links | score(gold, lambda group: chain_depths(group.kept))


def _mean_root(scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    counted = np.isfinite(scores["root"])
    return (weights @ np.where(counted, scores["root"], 0)) / (weights @ counted)


def _by_length(name: str, scores: Mapping[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    lengths = scores["length"].astype(int)
    values = scores[name]
    in_length = lengths[:, None] == np.arange(SPEARMAN_LENGTHS[0], SPEARMAN_LENGTHS[1] + 1)
    in_length &= np.isfinite(values)[:, None]
    by_length = (weights @ np.where(in_length, values[:, None], 0)) / (weights @ in_length)
    return mean_of_defined(by_length)


UUAS = share(
    "uuas", "UUAS", "UUAS is the share of gold edges that the probe's tree finds.", "found", "edges"
)
DSPR = register(
    Measure(
        "dspr",
        "DSpr",
        "DSpr is the rank correlation of predicted with gold distances.",
        is_share=False,
        pool=partial(_by_length, "dspr"),
    )
)
ROOT = register(
    Measure(
        "root",
        "Root",
        "Root is the share of sentences whose shallowest word is the gold root.",
        is_share=True,
        pool=_mean_root,
    )
)
NSPR = register(
    Measure(
        "nspr",
        "NSpr",
        "NSpr is the rank correlation of predicted with gold depths.",
        is_share=False,
        pool=partial(_by_length, "nspr"),
    )
)
