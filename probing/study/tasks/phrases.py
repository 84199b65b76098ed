"""Fitting and scoring the probes that read phrases, as tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from probing.encoders.names import LINEAR
from probing.formalisms import formalism_named
from probing.structural import scores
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
from probing.structural.readers import DEPTH, PAPER, readers_of
from probing.study.samples import Sample
from probing.study.store import scores_file
from probing.study.table import Row
from probing.study.tasks.structural import FitProbe, ScoreLinear
from probing.study.tasks.task import Outcome
from probing.study.tasks.workbench import Workbench


@dataclass(frozen=True)
class FitPhrases(FitProbe, stored_as="FitPhrases"):
    """This task fits a distance probe, and scores it with the depth probe of its layer.

    A refit is given no depth probe, since that of its seed is not stored, and fits it again.
    """

    depth: Probe | None = field(default=None, kw_only=True, compare=False, repr=False)

    def run(self, bench: Workbench) -> Outcome:
        if not self.depth:
            depth = replace(self, kind=DEPTH.name)._fit(bench)
            return replace(self, depth=depth).run(bench)
        reader = readers_of(formalism_named(bench.graphs[0].kind))[self.kind]
        assert isinstance(reader, PhraseReader)
        probe = self._fit(bench)
        dev, test = (self._clusters(reader, probe, bench, each) for each in (self.dev, self.test))
        margin = best_margin(bench.gold(self.dev), dev)
        probe = probe.with_arrays({MARGIN: np.array([margin])})
        scored = [
            self._score(probe, bench, sample)
            | score_phrases(bench.gold(sample), [beyond(margin, tree) for tree in trees])
            for sample, trees in ((self.dev, dev), (self.test, test))
        ]
        outcome = self._outcome(reader, probe, scored, bench)
        if not self.refit:
            outcome.rows.append(Row(len(self.train), MARGIN, margin, **self._columns(probe)))
        return outcome

    def _clusters(
        self, reader: PhraseReader, probe: Probe, bench: Workbench, sample: Sample
    ) -> list[Clusters]:
        assert self.depth
        distances_of = self._readings(reader, probe, bench, sample)
        depths_of = self._readings(DEPTH, self.depth, bench, sample)
        found = {}
        for group in bench.gold(sample).groups:
            group_distances = distances_of(group)
            group_depths = depths_of(group)
            sentences = zip(group.members, group_distances, group_depths, group.kept, strict=True)
            for member, distances, depths, kept in sentences:
                found[member] = clusters(distances, depths, kept, reader.is_ordered)
        return [found[member] for member in range(len(sample))]


@dataclass(frozen=True)
class ScoreBranching(ScoreLinear, stored_as="ScoreBranching"):
    """The chain has distances and depths, but no phrases: two one-sided trees stand in there."""

    def files(self) -> Sequence[str]:
        return [scores_file(len(self.train), name, 0) for name in (LINEAR, *BRANCHINGS)]

    def run(self, bench: Workbench) -> Outcome:
        chain = super().run(bench)
        gold = bench.gold(self.test)
        chain.rows = [row for row in chain.rows if row.measure != scores.UUAS.name]
        for name, file in zip(BRANCHINGS, self.files()[1:], strict=True):
            trees = [branching(name, ~graph.punctuation()) for graph in gold.graphs]
            scored = score_phrases(gold, trees)
            value = float(BRACKET_F1.of(scored))
            chain.rows.append(
                Row(len(self.train), BRACKET_F1.name, value, PAPER.variant, baseline=name)
            )
            chain.files[file] = self._stored(scored)
        return chain
