"""The kinds of probe, one a file. Everything else asks a `ProbeFamily`, and never its name."""

from collections.abc import Mapping

import numpy as np

from probing.structural.depth import DEPTH
from probing.structural.distance import NEAR, PAPER
from probing.structural.family import ProbeFamily
from probing.structural.labelled import LABELLED
from probing.structural.scores import Measure

FAMILIES: dict[str, ProbeFamily] = {each.name: each for each in (PAPER, NEAR, LABELLED, DEPTH)}


def register(family: ProbeFamily) -> None:
    FAMILIES[family.name] = family


def tree_families() -> list[str]:
    """The names of those that draw a tree, the default first."""
    return [name for name, family in FAMILIES.items() if family.draws_tree]


def all_measures() -> dict[str, Measure]:
    return {measure.name: measure for family in FAMILIES.values() for measure in family.measures}


def corpus_score(
    measure: str, scores: Mapping[str, np.ndarray], weights: np.ndarray | None = None
) -> np.ndarray:
    return all_measures()[measure].of(scores, weights)


def scorers(variant: str) -> dict[str, ProbeFamily]:
    """By measure: the family of this name, and beside it those that draw no tree."""
    chosen = [each for each in FAMILIES.values() if each.name == variant or not each.draws_tree]
    return {measure.name: family for family in chosen for measure in family.measures}
