"""Fitting and scoring structural probes, as tasks."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from safetensors.numpy import save

from probing.birdseye.doubts import DIVERGED, TOO_LITTLE_DATA, UNDEFINED, join_doubts
from probing.storage import derive_seed
from probing.structural import scores
from probing.structural.decode import edges_beyond_a_tree, reference_edges
from probing.structural.gold import Gold
from probing.structural.probe import Probe, ProbeKind, squared_distances, squared_norms
from probing.study.samples import Sample
from probing.study.store import probe_file, scores_file
from probing.study.table import Row
from probing.study.tasks.task import Outcome, Task, anchors_in
from probing.study.tasks.workbench import Workbench

_LEAST_SENTENCES = 100


@dataclass(frozen=True)
class Scored(Task):
    STAGE = "Structural probes"
    train: Sample
    dev: Sample
    test: Sample

    def _rows(self, sentence_scores: scores.SentenceScores, **columns: Any) -> list[Row]:
        measures = (
            scores.MEASURES_OF_DEPTH if "root" in sentence_scores else scores.MEASURES_OF_DISTANCE
        )
        flag = columns.pop("flag", "")
        rows = []
        for measure in measures:
            value = float(scores.corpus_score(measure, sentence_scores))
            doubts = join_doubts(flag, UNDEFINED * bool(np.isnan(value)))
            rows.append(Row(len(self.train), measure, value, flag=doubts, **columns))
        return rows

    def _stored(self, sentence_scores: scores.SentenceScores) -> bytes:
        arrays = {name: values.astype(np.float16) for name, values in sentence_scores.items()}
        return save(arrays | {"sentence": np.array(self.test.members, dtype=np.int32)})


@dataclass(frozen=True)
class FitProbe(Scored):
    TARGET: ClassVar[str] = "gold"
    kind: ProbeKind
    layer: int

    def describe(self) -> str:
        sizes = f"{len(self.train):,} / {len(self.dev):,} / {len(self.test):,}"
        return f"{self.STAGE}, on {sizes} train / dev / test sentences"

    def files(self) -> Sequence[str]:
        return [name(len(self.train), self.kind, self.layer) for name in (probe_file, scores_file)]

    def needs_vectors(self) -> Sequence[Sample]:
        return self.train, self.dev, self.test

    def seconds(self, bench: Workbench) -> float:
        return 0.8 + anchors_in(self.train, bench) * (1e-5 + 3e-8 * bench.model.width)

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        return (self.train.key, self.layer), 3

    def run(self, bench: Workbench) -> Outcome:
        probe, columns = self._fit(bench)
        dev, test = (self._score(probe, bench, sample) for sample in (self.dev, self.test))
        return Outcome(
            [*self._rows(dev, setting="split=dev", **columns), *self._rows(test, **columns)],
            dict(zip(self.files(), (probe.to_bytes(bench.model), self._stored(test)), strict=True)),
        )

    def _gold(self, bench: Workbench, sample: Sample) -> Gold:
        return bench.gold(sample)

    def _fit(self, bench: Workbench, **options: Any) -> tuple[Probe, dict[str, Any]]:
        """The probe, and the columns of its rows."""
        from probing.structural.fit import TrainingSet, fit_probe

        def load() -> TrainingSet:
            vectors = bench.anchor_vectors(bench.sample_graphs(self.train), self.layer)
            return TrainingSet(self._gold(bench, self.train), vectors, bench.device)

        data = bench.keep("large", (self.TARGET, self.train.key, self.layer), load)
        seed = derive_seed(bench.seed, "probe", self.kind, self.layer)
        probe = fit_probe(data, self.kind, seed, **options)
        flag = join_doubts(
            DIVERGED * (not np.isfinite(probe.matrix).all()),
            TOO_LITTLE_DATA * (len(self.train) < _LEAST_SENTENCES),
        )
        variant = "paper" if self.kind == "depth" else self.kind
        return probe, {"variant": variant, "layer": self.layer, "flag": flag}

    def _predictions(self, probe: Probe, bench: Workbench, sample: Sample) -> scores.Predict:
        key, graphs = (sample.key, self.layer), bench.sample_graphs(sample)
        vectors = bench.keep("held out", key, lambda: bench.anchor_vectors(graphs, self.layer), 2)
        read = squared_norms if self.kind == "depth" else squared_distances
        return lambda group: read(probe.project(group.stack(vectors)))

    def _score(self, probe: Probe, bench: Workbench, sample: Sample) -> scores.SentenceScores:
        gold, predict = bench.gold(sample), self._predictions(probe, bench, sample)
        if self.kind == "depth":
            return scores.score_depths(gold, predict)
        return scores.score_distances(gold, predict)[0]


@dataclass(frozen=True)
class ScoreLinear(Scored):
    """The left-to-right chain, which needs no model, and the best UUAS that any tree could get."""

    def files(self) -> Sequence[str]:
        return [scores_file(len(self.train), "linear", 0)]

    def run(self, bench: Workbench) -> Outcome:
        gold, size = bench.gold(self.test), len(self.train)
        distance, _ = scores.score_distances(gold, scores.linear_distances)
        depth = scores.score_depths(gold, scores.linear_depths)
        columns = {"variant": "paper", "baseline": "linear"}
        rows = [*self._rows(distance, **columns), *self._rows(depth, **columns)]
        rows.append(Row(size, "test_sentences", len(gold)))
        if gold.graphs[0].kind == "amr" and (edges := distance["edges"].sum()):
            beyond = sum(edges_beyond_a_tree(reference_edges(graph)) for graph in gold.graphs)
            rows.append(Row(size, "uuas_ceiling", 1 - beyond / edges))
        return Outcome(rows, {self.files()[0]: self._stored(distance | depth)})
