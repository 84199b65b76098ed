"""The kinds of probe, one a file. Everything else asks a `ProbeFamily`, and never its name."""

from collections.abc import Mapping

import numpy as np

from probing.encoders.names import LINEAR
from probing.formalisms import Formalism
from probing.structural.depth import DEPTH
from probing.structural.distance import NEAR, PAPER
from probing.structural.family import ProbeFamily
from probing.structural.labelled import LABELLED
from probing.structural.phrases import BRACKET_F1, BRANCHINGS, PhraseFamily
from probing.structural.scores import UUAS, Measure

FAMILIES: dict[str, ProbeFamily] = {each.name: each for each in (PAPER, NEAR, LABELLED, DEPTH)}


def register(family: ProbeFamily) -> None:
    FAMILIES[family.name] = family


def tree_families() -> list[str]:
    """Return the names of the families that draw a tree, the default first."""
    return [name for name, family in FAMILIES.items() if family.draws_tree]


def families_of(formalism: Formalism) -> dict[str, ProbeFamily]:
    """Return the families by name. Where graphs have phrases, distance probes read phrases."""
    if not formalism.has_phrases:
        return FAMILIES
    return {
        name: PhraseFamily(each, formalism.is_ordered) if each.chooser is UUAS else each
        for name, each in FAMILIES.items()
    }


def tree_measure(formalism: Formalism) -> Measure:
    return BRACKET_F1 if formalism.has_phrases else UUAS


def baselines_of(measure: str) -> list[str]:
    """Return the structures that need no model, by their names in the results table."""
    return list(BRANCHINGS) if measure == BRACKET_F1.name else [LINEAR]


def all_measures() -> dict[str, Measure]:
    measures = (measure for family in FAMILIES.values() for measure in family.measures)
    return {measure.name: measure for measure in (*measures, BRACKET_F1)}


def corpus_score(
    measure: str, scores: Mapping[str, np.ndarray], weights: np.ndarray | None = None
) -> np.ndarray:
    """Pool the sentences' scores into the corpus's figure for the measure of this name."""
    return all_measures()[measure].of(scores, weights)


def scorers(variant: str, formalism: Formalism) -> dict[str, ProbeFamily]:
    """Return the family that scores each measure, by the measure's name.

    The families are the one named `variant` and those that draw no tree.
    """
    families = families_of(formalism).values()
    chosen = [each for each in families if each.name == variant or not each.draws_tree]
    return {measure.name: family for family in chosen for measure in family.measures}
