"""Reading a probe's scores from all of its seeds: a study's refits, or several studies."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probing.study.intervals import Scores, Seeds, as_seeds
from probing.study.refits import REFIT, fit_name
from probing.study.store import Study


@dataclass(frozen=True)
class Side:
    """One side of a comparison: a study, or several that differ only by a seed."""

    name: str
    studies: tuple[Study, ...]

    @classmethod
    def of(cls, given: "Study | Side") -> "Side":
        return given if isinstance(given, Side) else cls(given.name, (given,))

    @property
    def lead(self) -> Study:
        """Return the study that stands for all in what they share, such as the corpus."""
        return self.studies[0]

    @property
    def split_seeds(self) -> list[int]:
        return sorted({study.seed for study in self.studies})


def fit_rows(study: Study, measure: str, **columns: object) -> pd.DataFrame:
    """Return the rows that `Study.select` does, with those of the further seeds."""
    rows = study.select(measure, setting=None, **columns)
    return rows[rows["setting"].isin(["", REFIT])]


def fit_scores(study: Study, reader_name: str, layer: int, rows: pd.DataFrame) -> list[Scores]:
    """Return the scores by test sentence behind these rows, for each fit that has a value."""
    defined = rows.dropna(subset="value")
    return [
        study.sentence_scores(fit_name(reader_name, refit), layer, size)
        for refit, size in zip(defined["repeat"], defined["sentences"], strict=True)
    ]


def seeds_among(by_study: Sequence[Sequence[Scores]]) -> Seeds:
    """Return the independent draws among the fits of some studies.

    The fits of one study share its weights and its sample, so among several it counts once.
    """
    return as_seeds(by_study[0]) if len(by_study) == 1 else by_study
