"""Cross-validating the structural probes, as tasks. `study/fold_results.py` lists their rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from probing.birdseye.doubts import UNDEFINED, join_doubts
from probing.encoders.names import LINEAR
from probing.measures import Measure
from probing.structural import scores
from probing.structural.probe import RANK
from probing.structural.readers import DEPTH, PAPER, READERS
from probing.structural.structures import SentenceScores
from probing.study.fold_results import FOLD, LAYER, STANDS_IN, Folding
from probing.study.samples import Sample
from probing.study.scores_file import scores_bytes
from probing.study.table import Row
from probing.study.tasks.structural import LINEAR_COLUMNS, FitProbe
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench


class Fold(NamedTuple):
    train: Sample
    dev: Sample
    test: Sample


@dataclass(frozen=True)
class OverFolds(Task):
    """This task stores one score for each sentence, in the order of the folds that test them."""

    STAGE = "Cross-validation"
    folds: tuple[Fold, ...]

    @property
    def folding(self) -> Folding:
        return Folding(len(self.folds), max(len(fold.train) for fold in self.folds))

    @property
    def tested(self) -> Sample:
        return Sample(tuple(place for fold in self.folds for place in fold.test.members))

    def settings(self) -> dict[str, Any]:
        samples = [[sample.key for sample in fold] for fold in self.folds]
        return super().settings() | {"folds": samples}

    def _rows(
        self, measures: Sequence[Measure], scored: SentenceScores, flag: str = "", **columns: Any
    ) -> list[Row]:
        rows = []
        for measure in measures:
            value = float(measure.of(scored))
            doubts = join_doubts(flag, UNDEFINED if math.isnan(value) else "")
            rows.append(Row(self.folding.sentences, measure.name, value, flag=doubts, **columns))
        return rows

    def _outcome(self, rows: list[Row], scored: SentenceScores) -> Outcome:
        return Outcome(rows, {self.files()[0]: scores_bytes(scored, self.tested.members)})


@dataclass(frozen=True)
class ScoreChainOverFolds(OverFolds, stored_as="ScoreChainOverFolds"):
    """This task scores the next-word chain on every sentence that the folds test."""

    def files(self) -> Sequence[str]:
        return [self.folding.file(LINEAR, 0)]

    def run(self, bench: Workbench) -> Outcome:
        chain = scores.score_chain(bench.gold(self.tested))
        setting = self.folding.setting
        measures = (*PAPER.measures, *DEPTH.measures)
        rows = self._rows(measures, chain, setting=setting, **LINEAR_COLUMNS)
        count = Row(self.folding.sentences, "test_sentences", len(self.tested), setting=setting)
        return self._outcome([*rows, count], chain)


@dataclass(frozen=True)
class _FitOneFold(FitProbe):
    """A fold's probe is fitted and scored exactly as a study's own probe is."""

    def scores(self, bench: Workbench) -> tuple[SentenceScores, SentenceScores, str]:
        """Return the scores on dev, those on test, and the fit's flag."""
        probe = self._fit(bench)
        dev, test = (self._score(probe, bench, sample) for sample in (self.dev, self.test))
        return dev, test, self._columns(probe)["flag"]


@dataclass(frozen=True)
class FitFolds(OverFolds, stored_as="FitFolds"):
    """This task fits one kind of probe at one layer, once for each fold."""

    kind: str
    layer: int
    study_rank: int = field(default=RANK, kw_only=True, compare=False, repr=False)

    def describe(self) -> str:
        return f"{self.STAGE}, in {len(self.folds)} folds of {len(self.tested):,} sentences in all"

    def files(self) -> Sequence[str]:
        return [self.folding.file(self.kind, self.layer)]

    def needs_vectors(self) -> Sequence[Sample]:
        return (self.tested,)

    def seconds(self, bench: Workbench) -> float:
        return len(self.folds) * self._fit_of(self.folds[0]).seconds(bench)

    def run(self, bench: Workbench) -> Outcome:
        reader = READERS[self.kind]
        columns: dict[str, Any] = {"variant": reader.variant, "layer": self.layer}
        on_dev = columns | {"setting": self.folding.dev_setting}
        rows, tests, flags = [], [], []
        for number, fold in enumerate(self.folds):
            dev, test, flag = self._fit_of(fold).scores(bench)
            rows += self._rows([reader.chooser], dev, flag, group=fold_group(number), **on_dev)
            tests.append(test)
            flags.append(flag)
        pooled = _joined(tests)
        flag = join_doubts(*flags)
        rows += self._rows(reader.measures, pooled, flag, setting=self.folding.setting, **columns)
        return self._outcome(rows, pooled)

    def _fit_of(self, fold: Fold) -> _FitOneFold:
        return _FitOneFold(*fold, self.kind, self.layer, study_rank=self.study_rank)


class FoldChoice(NamedTuple):
    """The layer at which one fold's sentences are scored."""

    layer: int
    stands_in: bool  # The fold's dev sentences could not choose, so it is the middle layer.
    flag: str
    source: str  # the key of the task that fitted this layer


@dataclass(frozen=True)
class PoolChosenLayers(OverFolds, stored_as="PoolChosenLayers"):
    """This task pools each fold's scores at the layer that the fold chose.

    The plan gives it the choices and the layers' scores once the fits are done.
    """

    kind: str
    choices: tuple[FoldChoice, ...] = ()
    by_layer: dict[int, SentenceScores] = field(
        default_factory=dict, kw_only=True, compare=False, repr=False
    )

    def files(self) -> Sequence[str]:
        return [self.folding.file(self.kind, None)]

    def run(self, bench: Workbench) -> Outcome:
        parts = []
        for number, (fold, choice) in enumerate(zip(self.folds, self.choices, strict=True)):
            scored = self.by_layer[choice.layer]
            is_tested = np.isin(scored["sentence"], fold.test.members)
            part = {name: values[is_tested] for name, values in scored.items()}
            about = {FOLD: number, LAYER: choice.layer, STANDS_IN: choice.stands_in}
            for name, value in about.items():
                part[name] = np.full(len(fold.test), float(value))
            parts.append(part)
        pooled = _joined(parts)
        reader = READERS[self.kind]
        flag = join_doubts(*(choice.flag for choice in self.choices))
        rows = self._rows(
            reader.measures,
            pooled,
            flag,
            variant=reader.variant,
            setting=self.folding.chosen_setting,
        )
        return self._outcome(rows, pooled)


def fold_group(number: int) -> str:
    """Return the `group` of a fold's rows. People count folds from 1."""
    return f"fold={number + 1}"


def _joined(parts: Sequence[SentenceScores]) -> SentenceScores:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
