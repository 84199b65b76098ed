"""Reading a study's cross-validation. A layer of None stands for the layers that folds chose."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probing.encoders.names import LINEAR
from probing.structural.reader import Reader
from probing.study.fold_results import FOLD, LAYER, STANDS_IN, Folding, foldings_in
from probing.study.intervals import Interval, score_interval
from probing.study.store import Study

_UNDEFINED = Interval(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class CrossValidation:
    """One reader's cross-validation in a study."""

    study: Study
    reader: Reader
    folding: Folding

    def by_layer(self, measure: str) -> pd.DataFrame:
        return self._rows(measure, self.folding.setting, variant=self.reader.variant)

    def at_chosen_layers(self, measure: str) -> pd.DataFrame:
        return self._rows(measure, self.folding.chosen_setting, variant=self.reader.variant)

    def of_chain(self, measure: str) -> pd.DataFrame:
        """Return the chain's row, or none for a measure that the chain does not have."""
        rows = self._rows(measure, self.folding.setting, model=LINEAR)
        return rows[rows["layer"].isna()]

    def scores(self, layer: int | None = None) -> dict[str, np.ndarray]:
        """Return arrays over all tested sentences. `sentence` gives their places in the corpus."""
        return self.study.scores_in(self.folding.file(self.reader.name, layer))

    def chain_scores(self) -> dict[str, np.ndarray]:
        return self.study.scores_in(self.folding.file(LINEAR, 0))

    def interval(self, row: pd.Series) -> Interval:
        """Return the value of one of the rows above, with its interval over all sentences."""
        if math.isnan(row["value"]):
            return _UNDEFINED
        if row["setting"] == self.folding.chosen_setting:
            scores = self.scores()
        elif pd.isna(row["layer"]):
            scores = self.chain_scores()
        else:
            scores = self.scores(int(row["layer"]))
        return score_interval(row["measure"], scores)._replace(value=row["value"])

    def chosen_layers(self) -> list[int]:
        """Return each fold's layer."""
        return self._by_fold(LAYER)

    def undecided_folds(self) -> int:
        """Count the folds whose dev sentences could not choose, so that the middle stands in."""
        return sum(self._by_fold(STANDS_IN))

    def _by_fold(self, name: str) -> list[int]:
        scores = self.scores()
        _, firsts = np.unique(scores[FOLD], return_index=True)
        return scores[name][firsts].astype(int).tolist()

    def _rows(self, measure: str, setting: str, **columns: object) -> pd.DataFrame:
        size = self.folding.sentences
        return self.study.select(measure, setting=setting, sentences=size, **columns)


def cross_validations(study: Study) -> dict[str, CrossValidation]:
    """Return by reader the finished cross-validation that has the most training sentences."""
    found: dict[str, CrossValidation] = {}
    for validation in _all_finished(study):
        found.setdefault(validation.reader.name, validation)
    return found


def with_fold_intervals(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Fill in `low` and `high` of the cross-validations, in a copy of the study's results."""
    table = table.copy()
    for each in _all_finished(study):
        for measure in each.reader.measures:
            for rows in (each.by_layer, each.at_chosen_layers, each.of_chain):
                for index, row in rows(measure.name).iterrows():
                    table.loc[[index], ["low", "high"]] = np.round(each.interval(row)[1:], 5)
    return table


def _all_finished(study: Study) -> list[CrossValidation]:
    foldings = foldings_in(study.results)
    found = []
    for reader in study.readers.values():
        for folding in foldings:
            validation = CrossValidation(study, reader, folding)
            if not validation.at_chosen_layers(reader.chooser.name).empty:
                found.append(validation)
    return found
