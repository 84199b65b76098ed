"""What a structural probe's score rests on, as tasks: rank, kinds of edge, and two controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from probing.corpus.graph import Graph
from probing.corpus.twin import twin_words
from probing.encoders.protocol import Words
from probing.structural import scores
from probing.structural.control import arbitrary_phrases, arbitrary_tree
from probing.structural.gold import Gold
from probing.structural.probe import Probe
from probing.structural.readers import PAPER
from probing.structural.recall import expected_by_label, found_by_slice, slicing_of, targets_in
from probing.structural.structures import chain
from probing.study.samples import Sample
from probing.study.table import ARBITRARY_TREES, NONSENSE_WORDS, Row
from probing.study.tasks.structural import LINEAR_COLUMNS, AtLayer, FitProbe, Scored, UsesProbe
from probing.study.tasks.task import Outcome
from probing.study.tasks.workbench import Workbench

STAGE = "Probe diagnostics"


@dataclass(frozen=True)
class _Variation(FitProbe):
    """This task fits its own probe, from the stored one's seed, and keeps only the scores."""

    STAGE = STAGE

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
        return arbitrary_gold(bench, sample)

    def run(self, bench: Workbench) -> Outcome:
        return self._tested(self._fit(bench), bench, control=ARBITRARY_TREES)


@dataclass(frozen=True)
class FindFailures(UsesProbe, stored_as="FindFailures"):
    STAGE = STAGE

    def settings(self) -> dict[str, Any]:
        """Leave the probe's content out of the key, since stored studies know the task so."""
        return AtLayer.settings(self)

    def rows(self, probe: Probe, bench: Workbench) -> list[Row]:
        read = self._structures(probe, bench, self.test)
        return recall_rows(self, bench, read, **self._columns(probe))


@dataclass(frozen=True)
class PredictRecall(UsesProbe, stored_as="PredictRecall"):
    """This task gives the recall that each relation would have if only length mattered."""

    STAGE = STAGE

    def rows(self, probe: Probe, bench: Workbench) -> list[Row]:
        targets = targets_in(bench.gold(self.test), self._structures(probe, bench, self.test))
        expected = expected_by_label(targets, slicing_of(bench.formalism))
        return [
            Row(len(self.train), "expected_recall", value, group=group, **self._columns(probe))
            for group, value in expected.items()
        ]


@dataclass(frozen=True)
class ScoreNonsense(UsesProbe, stored_as="ScoreNonsense"):
    """This task scores a stored probe on the test sentences' twins, against the real trees."""

    STAGE = STAGE
    READS = NONSENSE_WORDS

    def sentences_to_encode(self, bench: Workbench, sample: Sample) -> list[Words]:
        return [graph.words for graph in self._as_read(bench, sample)]

    def _as_read(self, bench: Workbench, sample: Sample) -> list[Graph]:
        def twins() -> list[Graph]:
            graphs = bench.sample_graphs(sample)
            return [replace(graph, words=twin_words(graph)) for graph in graphs]

        return bench.keep("twins", sample.key, twins)

    def rows(self, probe: Probe, bench: Workbench) -> list[Row]:
        scored = self._score(probe, bench, self.test)
        return self._rows(self.reader, scored, control=NONSENSE_WORDS, **self._columns(probe))


@dataclass(frozen=True)
class DiagnoseLinear(Scored, stored_as="DiagnoseLinear"):
    STAGE = STAGE

    def run(self, bench: Workbench) -> Outcome:
        control = scores.score_chain(arbitrary_gold(bench, self.test))
        return Outcome(
            recall_rows(self, bench, lambda group: chain(group.kept), **LINEAR_COLUMNS)
            + self._rows(PAPER, control, control=ARBITRARY_TREES, **LINEAR_COLUMNS)
        )


def arbitrary_gold(bench: Workbench, sample: Sample) -> Gold:
    def make() -> Gold:
        arbitrary = arbitrary_phrases if bench.formalism.has_phrases else arbitrary_tree
        return Gold([arbitrary(graph, bench.seed) for graph in bench.sample_graphs(sample)])

    return bench.keep("gold", (ARBITRARY_TREES, sample.key), make, room=3)


def recall_rows(task: Scored, bench: Workbench, read: scores.Read, **columns: Any) -> list[Row]:
    """Return each group's recall on the task's test sentences, and its number of targets."""
    targets = targets_in(bench.gold(task.test), read)
    return [
        Row(len(task.train), measure, float(value), group=name, **columns)
        for name, hits in found_by_slice(targets, slicing_of(bench.formalism)).items()
        for measure, value in (("recall", np.mean(hits)), ("edges", len(hits)))
    ]
