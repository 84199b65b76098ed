"""Fitting, scoring and diagnosing the probes that read phrases, as tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from probing.encoders.names import LINEAR, RIGHT_BRANCHING
from probing.structural import scores
from probing.structural.gold import Gold, LengthGroup
from probing.structural.phrases import (
    BRACKET_F1,
    BRANCHINGS,
    MARGIN,
    Clusters,
    PhraseReader,
    best_margin,
    beyond,
    branching,
    clusters,
    score_phrases,
)
from probing.structural.probe import Probe
from probing.structural.reader import LinearReader, Reader
from probing.structural.readers import DEPTH, PAPER, READERS
from probing.structural.structures import Phrases, SentenceScores
from probing.study.samples import Sample
from probing.study.store import scores_file
from probing.study.table import ARBITRARY_TREES, Row
from probing.study.tasks.diagnostics import (
    DiagnoseLinear,
    FindFailures,
    FitArbitraryTrees,
    PredictRecall,
    ScoreNonsense,
    arbitrary_gold,
    recall_rows,
)
from probing.study.tasks.structural import AtLayer, FitProbe, ScoreLinear
from probing.study.tasks.task import Outcome
from probing.study.tasks.workbench import Workbench


@dataclass(frozen=True)
class ReadsPhrases(AtLayer):
    """This makes a task read phrases, from its distance probe and the depth probe of its layer."""

    depth: Probe | None = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def reader(self) -> Reader:
        reader = READERS[self.kind]
        assert isinstance(reader, LinearReader)
        return reader if reader is DEPTH else PhraseReader(reader)

    def _structures(self, probe: Probe, bench: Workbench, sample: Sample) -> scores.Read:
        margin = float(probe.arrays[MARGIN][0])
        trees = [beyond(margin, tree) for tree in self._clusters(probe, bench, sample)]
        return lambda group: Phrases([trees[member] for member in group.members])

    def _score(self, probe: Probe, bench: Workbench, sample: Sample) -> SentenceScores:
        gold = self._gold(bench, sample)
        of_distances = scores.score(gold, super()._structures(probe, bench, sample))
        return of_distances | scores.score(gold, self._structures(probe, bench, sample))

    def _clusters(self, probe: Probe, bench: Workbench, sample: Sample) -> list[Clusters]:
        assert self.depth
        distances_of = self._readings(self.reader, probe, bench, sample)
        depths_of = self._readings(DEPTH, self.depth, bench, sample)
        found = {}
        for group in self._gold(bench, sample).groups:
            group_distances = distances_of(group)
            group_depths = depths_of(group)
            sentences = zip(group.members, group_distances, group_depths, group.kept, strict=True)
            for member, distances, depths, kept in sentences:
                found[member] = clusters(distances, depths, kept, bench.formalism.is_ordered)
        return [found[member] for member in range(len(sample))]


@dataclass(frozen=True)
class FitPhrases(ReadsPhrases, FitProbe, stored_as="FitPhrases"):
    """This task fits a distance probe, and chooses its margin on dev.

    If it is given no depth probe, as where that of its seed is not stored, it fits one.
    """

    def run(self, bench: Workbench) -> Outcome:
        if not self.depth:
            depth = replace(self, kind=DEPTH.name)._fit(bench)
            return replace(self, depth=depth).run(bench)
        probe = self._fit(bench)
        margin = best_margin(self._gold(bench, self.dev), self._clusters(probe, bench, self.dev))
        return self._report(probe.with_arrays({MARGIN: np.array([margin])}), margin, bench)

    def _report(self, probe: Probe, margin: float, bench: Workbench) -> Outcome:
        scored = [self._score(probe, bench, sample) for sample in (self.dev, self.test)]
        outcome = self._outcome(self.reader, probe, scored, bench)
        if not self.refit:
            outcome.rows.append(Row(len(self.train), MARGIN, margin, **self._columns(probe)))
        return outcome


@dataclass(frozen=True)
class FitArbitraryPhrases(FitPhrases, FitArbitraryTrees, stored_as="FitArbitraryPhrases"):
    """The control task fits both probes to arbitrary trees, and chooses a margin of its own."""

    def _report(self, probe: Probe, margin: float, bench: Workbench) -> Outcome:
        return self._tested(probe, bench, control=ARBITRARY_TREES)


@dataclass(frozen=True)
class FindMissedPhrases(ReadsPhrases, FindFailures, stored_as="FindMissedPhrases"):
    """This task gives the recall of phrases by label and by length."""


@dataclass(frozen=True)
class PredictPhraseRecall(ReadsPhrases, PredictRecall, stored_as="PredictPhraseRecall"):
    """This task gives the recall that each label would have if only length mattered."""


@dataclass(frozen=True)
class ScoreNonsensePhrases(ReadsPhrases, ScoreNonsense, stored_as="ScoreNonsensePhrases"):
    """This task scores the phrases that are read from the test sentences' twins."""


@dataclass(frozen=True)
class ScoreBranching(ScoreLinear, stored_as="ScoreBranching"):
    """The chain has distances and depths, but no phrases: two one-sided trees stand in there."""

    def files(self) -> Sequence[str]:
        return [scores_file(len(self.train), name, 0) for name in (LINEAR, *BRANCHINGS)]

    def run(self, bench: Workbench) -> Outcome:
        chain = super().run(bench)
        chain.rows = [row for row in chain.rows if row.measure != scores.UUAS.name]
        for name, file in zip(BRANCHINGS, self.files()[1:], strict=True):
            scored = _score_branching(name, bench.gold(self.test))
            value = float(BRACKET_F1.of(scored))
            chain.rows.append(
                Row(len(self.train), BRACKET_F1.name, value, PAPER.variant, baseline=name)
            )
            chain.files[file] = self._stored(scored)
        return chain


@dataclass(frozen=True)
class DiagnoseBranching(DiagnoseLinear, stored_as="DiagnoseBranching"):
    """This task gives the right-branching tree's recall, and its score on arbitrary trees."""

    def run(self, bench: Workbench) -> Outcome:
        def read(group: LengthGroup) -> Phrases:
            return Phrases([branching(RIGHT_BRANCHING, kept) for kept in group.kept])

        control = _score_branching(RIGHT_BRANCHING, arbitrary_gold(bench, self.test))
        row = Row(
            len(self.train),
            BRACKET_F1.name,
            float(BRACKET_F1.of(control)),
            PAPER.variant,
            control=ARBITRARY_TREES,
            baseline=RIGHT_BRANCHING,
        )
        recall = recall_rows(self, bench, read, variant=PAPER.variant, baseline=RIGHT_BRANCHING)
        return Outcome([*recall, row])


def _score_branching(name: str, gold: Gold) -> SentenceScores:
    return score_phrases(gold, [branching(name, ~graph.punctuation()) for graph in gold.graphs])
