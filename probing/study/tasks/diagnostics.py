"""What a structural probe's score rests on, as tasks: rank, kinds of edge, and a control task.

Each fits its own probe, from the seed of the stored one, and keeps the scores alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.structural import scores
from probing.structural.control import arbitrary_tree
from probing.structural.gold import Gold
from probing.structural.recall import found_by_slice
from probing.study.samples import Sample
from probing.study.table import ARBITRARY_TREES, Row
from probing.study.tasks.structural import FitProbe, Scored
from probing.study.tasks.task import Outcome
from probing.study.tasks.workbench import Workbench


@dataclass(frozen=True)
class _Variation(FitProbe):
    STAGE = "Probe diagnostics"

    def files(self) -> Sequence[str]:
        return ()

    def _test(self, bench: Workbench, **options: Any) -> tuple[scores.SentenceScores, Any, Any]:
        """The test sentences' scores, the edges found, and the columns of their rows."""
        probe, columns = self._fit(bench, **options)
        predict = self._predictions(probe, bench, self.test)
        return *scores.score_distances(self._gold(bench, self.test), predict), columns


@dataclass(frozen=True)
class VaryRank(_Variation):
    rank: int

    def seconds(self, bench: Workbench) -> float:
        return super().seconds(bench) * (0.5 + self.rank / 128)

    def run(self, bench: Workbench) -> Outcome:
        tested, _, columns = self._test(bench, rank=self.rank)
        return Outcome(self._rows(tested, setting=f"rank={self.rank}", **columns))


@dataclass(frozen=True)
class FindFailures(_Variation):
    def run(self, bench: Workbench) -> Outcome:
        _, found, columns = self._test(bench)
        return Outcome(_recall_rows(len(self.train), bench.gold(self.test), found, **columns))


@dataclass(frozen=True)
class FitArbitraryTrees(_Variation):
    TARGET = ARBITRARY_TREES

    def _gold(self, bench: Workbench, sample: Sample) -> Gold:
        return _arbitrary_gold(bench, sample)

    def run(self, bench: Workbench) -> Outcome:
        tested, _, columns = self._test(bench)
        return Outcome(self._rows(tested, control=ARBITRARY_TREES, **columns))


@dataclass(frozen=True)
class DiagnoseLinear(Scored):
    STAGE = "Probe diagnostics"

    def run(self, bench: Workbench) -> Outcome:
        columns: dict[str, Any] = {"variant": "paper", "baseline": "linear"}
        gold, arbitrary = bench.gold(self.test), _arbitrary_gold(bench, self.test)
        _, found = scores.score_distances(gold, scores.linear_distances)
        control, _ = scores.score_distances(arbitrary, scores.linear_distances)
        return Outcome(
            _recall_rows(len(self.train), gold, found, **columns)
            + self._rows(control, control=ARBITRARY_TREES, **columns)
        )


def _arbitrary_gold(bench: Workbench, sample: Sample) -> Gold:
    def make() -> Gold:
        return Gold([arbitrary_tree(graph, bench.seed) for graph in bench.sample_graphs(sample)])

    return bench.keep("gold", (ARBITRARY_TREES, sample.key), make, room=3)


def _recall_rows(size: int, gold: Gold, found: list[np.ndarray], **columns: Any) -> list[Row]:
    return [
        Row(size, measure, float(value), group=name, **columns)
        for name, hits in found_by_slice(gold, found).items()
        for measure, value in (("recall", np.mean(hits)), ("edges", len(hits)))
    ]
