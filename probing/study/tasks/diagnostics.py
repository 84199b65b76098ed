"""What a structural probe's score rests on, as tasks: rank, kinds of edge, and a control task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.structural import scores
from probing.structural.control import arbitrary_tree
from probing.structural.gold import Gold
from probing.structural.probe import Probe
from probing.structural.readers import PAPER
from probing.structural.recall import found_by_slice
from probing.structural.structures import chain
from probing.study.samples import Sample
from probing.study.table import ARBITRARY_TREES, Row
from probing.study.tasks.structural import LINEAR_COLUMNS, AtLayer, FitProbe, Scored, UsesProbe
from probing.study.tasks.task import Outcome
from probing.study.tasks.workbench import Workbench


@dataclass(frozen=True)
class _Variation(FitProbe):
    """This task fits its own probe, from the stored one's seed, and keeps only the scores."""

    STAGE = "Probe diagnostics"

    def files(self) -> Sequence[str]:
        return ()

    def _tested(self, probe: Probe, bench: Workbench, **columns: Any) -> Outcome:
        scored = self._score(probe, bench, self.test)
        return Outcome(self._rows(self.reader, scored, **self._columns(probe), **columns))


@dataclass(frozen=True)
class VaryRank(_Variation, stored_as="VaryRank"):
    rank: int

    def seconds(self, bench: Workbench) -> float:
        return super().seconds(bench) * (0.5 + self.rank / 128)

    def run(self, bench: Workbench) -> Outcome:
        return self._tested(self._fit(bench, rank=self.rank), bench, setting=f"rank={self.rank}")


@dataclass(frozen=True)
class FitArbitraryTrees(_Variation, stored_as="FitArbitraryTrees"):
    TARGET = ARBITRARY_TREES

    def _gold(self, bench: Workbench, sample: Sample) -> Gold:
        return _arbitrary_gold(bench, sample)

    def run(self, bench: Workbench) -> Outcome:
        return self._tested(self._fit(bench), bench, control=ARBITRARY_TREES)


@dataclass(frozen=True)
class FindFailures(UsesProbe, stored_as="FindFailures"):
    STAGE = "Probe diagnostics"

    def settings(self) -> dict[str, Any]:
        """Leave the probe's content out of the key, since stored studies know the task so."""
        return AtLayer.settings(self)

    def rows(self, probe: Probe, bench: Workbench) -> list[Row]:
        read = self._structures(probe, bench, self.test)
        return _recall_rows(len(self.train), bench.gold(self.test), read, **self._columns(probe))


@dataclass(frozen=True)
class DiagnoseLinear(Scored, stored_as="DiagnoseLinear"):
    STAGE = "Probe diagnostics"

    def run(self, bench: Workbench) -> Outcome:
        gold = bench.gold(self.test)
        arbitrary = _arbitrary_gold(bench, self.test)
        control = scores.score_chain(arbitrary)
        return Outcome(
            _recall_rows(len(self.train), gold, lambda group: chain(group.kept), **LINEAR_COLUMNS)
            + self._rows(PAPER, control, control=ARBITRARY_TREES, **LINEAR_COLUMNS)
        )


def _arbitrary_gold(bench: Workbench, sample: Sample) -> Gold:
    def make() -> Gold:
        return Gold([arbitrary_tree(graph, bench.seed) for graph in bench.sample_graphs(sample)])

    return bench.keep("gold", (ARBITRARY_TREES, sample.key), make, room=3)


def _recall_rows(size: int, gold: Gold, read: scores.Read, **columns: Any) -> list[Row]:
    return [
        Row(size, measure, float(value), group=name, **columns)
        for name, hits in found_by_slice(gold, read).items()
        for measure, value in (("recall", np.mean(hits)), ("edges", len(hits)))
    ]
