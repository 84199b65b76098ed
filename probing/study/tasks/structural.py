"""Fitting and scoring structural probes, as tasks."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from probing.birdseye.doubts import DIVERGED, TOO_LITTLE_DATA, UNDEFINED, join_doubts
from probing.corpus.graph import Graph
from probing.encoders.names import LINEAR
from probing.storage import derive_seed
from probing.structural import scores
from probing.structural.decode import uuas_ceiling
from probing.structural.gold import Gold, LengthGroup
from probing.structural.probe import RANK, Probe
from probing.structural.reader import Examples, Reader, Survey
from probing.structural.readers import DEPTH, PAPER, READERS
from probing.structural.structures import LabelledTree, SentenceScores
from probing.study.refits import REFIT, REFIT_ON_DEV, fit_name
from probing.study.samples import Sample
from probing.study.scores_file import scores_bytes
from probing.study.store import probe_file, scores_file
from probing.study.table import Row
from probing.study.tasks.task import Outcome, Task, anchors_in
from probing.study.tasks.workbench import Workbench

LINEAR_COLUMNS: dict[str, Any] = {"variant": PAPER.variant, "baseline": LINEAR}
_LEAST_SENTENCES = 100


@dataclass(frozen=True)
class Scored(Task):
    STAGE = "Structural probes"
    train: Sample
    dev: Sample
    test: Sample

    def _rows(self, reader: Reader, scored: SentenceScores, **columns: Any) -> list[Row]:
        flag = columns.pop("flag", "")
        rows = []
        for measure in reader.measures:
            value = float(measure.of(scored))
            doubts = join_doubts(flag, UNDEFINED if np.isnan(value) else "")
            rows.append(Row(len(self.train), measure.name, value, flag=doubts, **columns))
        return rows

    def _stored(self, sentence_scores: SentenceScores) -> bytes:
        return scores_bytes(sentence_scores, self.test.members)


@dataclass(frozen=True)
class AtLayer(Scored):
    """This task concerns one kind of probe at one layer."""

    READS: ClassVar[str] = "the corpus's words"
    kind: str
    layer: int

    @property
    def reader(self) -> Reader:
        return READERS[self.kind]

    def describe(self) -> str:
        sizes = f"{len(self.train):,} / {len(self.dev):,} / {len(self.test):,}"
        return f"{self.STAGE}, on {sizes} train / dev / test sentences"

    def _columns(self, probe: Probe) -> dict[str, Any]:
        flag = join_doubts(
            "" if probe.is_finite else DIVERGED,
            TOO_LITTLE_DATA if len(self.train) < _LEAST_SENTENCES else "",
        )
        return {"variant": self.reader.variant, "layer": self.layer, "flag": flag}

    def _readings(
        self, reader: Reader, probe: Probe, bench: Workbench, sample: Sample
    ) -> Callable[[LengthGroup], np.ndarray]:
        """Return a function that gives the reading of each group of the sample."""
        graphs = self._as_read(bench, sample)
        if reader.by_layer:
            key = (sample.key, self.layer, self.READS)
            vectors = bench.keep(
                "held out", key, lambda: bench.anchor_vectors(graphs, self.layer), room=2
            )
            return lambda group: reader.apply(probe, group.stack(vectors))
        readings = [np.empty(0)] * len(graphs)
        for place, inputs in self._inputs(bench, sample):
            readings[place] = reader.apply(probe, inputs[None])[0]
        return lambda group: group.stack(readings)

    def _as_read(self, bench: Workbench, sample: Sample) -> list[Graph]:
        """Return the sample's graphs with the words that the model reads, which `READS` names."""
        return bench.sample_graphs(sample)

    def _inputs(self, bench: Workbench, sample: Sample) -> Iterator[tuple[int, np.ndarray]]:
        """Run the model for an input that is not cached, and yield each place and its array."""
        needs = self.reader.needs
        graphs = bench.sample_graphs(sample)
        for place, inputs in needs.extract(bench.encoder(), [graph.words for graph in graphs]):
            yield place, needs.at_anchors(inputs, graphs[place])

    def _structures(self, probe: Probe, bench: Workbench, sample: Sample) -> scores.Read:
        readings = self._readings(self.reader, probe, bench, sample)
        return lambda group: self.reader.read(probe, readings(group), group.kept)

    def _gold(self, bench: Workbench, sample: Sample) -> Gold:
        return bench.gold(sample)

    def _score(self, probe: Probe, bench: Workbench, sample: Sample) -> SentenceScores:
        return scores.score(self._gold(bench, sample), self._structures(probe, bench, sample))


@dataclass(frozen=True)
class FitProbe(AtLayer, stored_as="FitProbe"):
    TARGET: ClassVar[str] = "gold"
    # Like the seed, it is the same throughout a study, and so in no key.
    study_rank: int = field(default=RANK, kw_only=True, compare=False, repr=False)
    # A stored probe that is only to be scored again, in place of a new fit.
    fitted: Probe | None = field(default=None, kw_only=True, compare=False, repr=False)
    # The first fit is 0, and each fit from a further seed has the next number.
    refit: int = field(default=0, kw_only=True)

    def settings(self) -> dict[str, Any]:
        """A first fit has the same key however many seeds follow, so a study can gain seeds."""
        settings = super().settings()
        if not self.refit:
            del settings["refit"]
        return settings

    def files(self) -> Sequence[str]:
        size = len(self.train)
        scored = scores_file(size, fit_name(self.kind, self.refit), self.layer)
        return [scored] if self.refit else [probe_file(size, self.kind, self.layer), scored]

    def needs_vectors(self) -> Sequence[Sample]:
        return (self.dev, self.test) if self.fitted else (self.train, self.dev, self.test)

    def seconds(self, bench: Workbench) -> float:
        words = anchors_in(self.train, bench)
        return self.reader.cost * (0.8 + words * (1e-5 + 3e-8 * bench.model.width))

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        return (self.TARGET, self.train.key, self.layer), len(READERS)

    def run(self, bench: Workbench) -> Outcome:
        probe = self._fit(bench)
        scored = [self._score(probe, bench, sample) for sample in (self.dev, self.test)]
        return self._outcome(self.reader, probe, scored, bench)

    def _outcome(
        self,
        reader: Reader,
        probe: Probe,
        scored: list[SentenceScores],
        bench: Workbench,
    ) -> Outcome:
        dev, test = scored
        columns = self._columns(probe)
        if self.refit:
            rows = self._rows(reader, dev, setting=REFIT_ON_DEV, repeat=self.refit, **columns)
            rows += self._rows(reader, test, setting=REFIT, repeat=self.refit, **columns)
            return Outcome(rows, {self.files()[0]: self._stored(test)})
        return Outcome(
            self._rows(reader, dev, setting="split=dev", **columns)
            + self._rows(reader, test, **columns),
            dict(zip(self.files(), (probe.to_bytes(bench.model), self._stored(test)), strict=True)),
        )

    def _fit(self, bench: Workbench, **options: Any) -> Probe:
        from probing.structural.fit import TrainingSet

        if self.fitted:
            return self.fitted

        def load() -> TrainingSet:
            vectors = bench.anchor_vectors(bench.sample_graphs(self.train), self.layer)
            return TrainingSet(
                self._gold(bench, self.train), vectors, bench.device, self.study_rank
            )

        data = bench.keep("large", (self.TARGET, self.train.key, self.layer), load)
        return self.reader.fit(data, self._seed(bench), **options)

    def _seed(self, bench: Workbench) -> int:
        first = derive_seed(bench.seed, "probe", self.kind, self.layer)
        return derive_seed(first, REFIT, self.refit) if self.refit else first


@dataclass(frozen=True)
class FitWholeModel(FitProbe, stored_as="FitWholeModel"):
    """This task fits a reader whose input is not a layer's vectors, so it runs the model itself."""

    RUNS_MODEL = True
    # The reader's survey of the held-out sentences, while they are being scored.
    survey: Survey | None = field(default=None, kw_only=True, compare=False, repr=False)

    def describe(self) -> str:
        return f"{self.reader.title}, from the model's {self.reader.needs.title}"

    def needs_vectors(self) -> Sequence[Sample]:
        return ()

    def seconds(self, bench: Workbench) -> float:
        words = sum(anchors_in(sample, bench) for sample in (self.train, self.dev, self.test))
        return words * 12 * bench.model.width**2 * bench.model.layers * 3.3e-11

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        return self.key, 1

    def run(self, bench: Workbench) -> Outcome:
        probe = self._fit(bench)
        survey = None if self.refit else self.reader.survey()
        surveying = replace(self, survey=survey)
        scored = [surveying._score(probe, bench, sample) for sample in (self.dev, self.test)]
        outcome = self._outcome(self.reader, probe, scored, bench)
        for seen in survey.observations() if survey else ():
            fields: dict[str, Any] = seen._asdict() | {"measure": seen.measure.name}
            outcome.rows.append(Row(len(self.train), variant=self.reader.variant, **fields))
        return outcome

    def _fit(self, bench: Workbench, **options: Any) -> Probe:
        if self.fitted:
            return self.fitted
        sample = Sample(self.train.members[: self.reader.most_sentences])
        inputs = [np.empty(0)] * len(sample)
        for place, array in self._inputs(bench, sample):
            inputs[place] = array.astype(np.float16)
        data = Examples(bench.gold(sample), inputs, bench.device)
        return self.reader.fit(data, self._seed(bench))

    def _inputs(self, bench: Workbench, sample: Sample) -> Iterator[tuple[int, np.ndarray]]:
        graphs = bench.sample_graphs(sample)
        for place, inputs in super()._inputs(bench, sample):
            if self.survey:
                self.survey.add("dev" if sample is self.dev else "test", graphs[place], inputs)
            yield place, inputs


@dataclass(frozen=True)
class UsesProbe(AtLayer):
    """This task carries a probe that another task fitted, so a worker needs no study folder.

    The plan gives it one once the tasks that it comes `after` are done.
    """

    probe: Probe | None = field(default=None, kw_only=True, compare=False, repr=False)

    def settings(self) -> dict[str, Any]:
        """The probe is named by its content, so its task is redone whenever the probe is."""
        return super().settings() | {"probe": self.probe and self.probe.content_key()}

    def needs_vectors(self) -> Sequence[Sample]:
        return (self.test,)

    def run(self, bench: Workbench) -> Outcome:
        assert self.probe
        return Outcome(self.rows(self.probe, bench))

    def rows(self, probe: Probe, bench: Workbench) -> list[Row]:
        raise NotImplementedError


@dataclass(frozen=True)
class CountConfusions(UsesProbe, stored_as="CountConfusions"):
    """This task counts pairs of gold and read relations, for test words with the right head."""

    def replaces(self) -> dict[str, object]:
        """Drop the earlier confusions, since another probe confuses other pairs of relations."""
        size = len(self.train)
        variant = self.reader.variant
        return {"sentences": size, "measure": "confusion", "variant": variant}

    def rows(self, probe: Probe, bench: Workbench) -> list[Row]:
        read = self._structures(probe, bench, self.test)
        counts: Counter[tuple[str, str]] = Counter()
        for group in bench.gold(self.test).groups:
            tree = read(group)
            assert isinstance(tree, LabelledTree)
            headed = tree.headed(group)
            labels = tree.parse.labels
            counts.update(zip(group.labels[headed].tolist(), labels[headed].tolist(), strict=True))
        row = Row(len(self.train), "confusion", 0, **self._columns(probe))
        return [
            row._replace(group=gold, setting=f"read_as={read}", value=count)
            for (gold, read), count in counts.items()
        ]


@dataclass(frozen=True)
class ScoreLinear(Scored, stored_as="ScoreLinear"):
    """This task scores the left-to-right chain, which needs no model.

    For graphs that are not trees, it also gives the best UUAS that any tree could get.
    """

    def files(self) -> Sequence[str]:
        return [scores_file(len(self.train), LINEAR, 0)]

    def run(self, bench: Workbench) -> Outcome:
        gold = bench.gold(self.test)
        size = len(self.train)
        chain = scores.score_chain(gold)
        rows = self._rows(PAPER, chain, **LINEAR_COLUMNS)
        rows += self._rows(DEPTH, chain, **LINEAR_COLUMNS)
        rows.append(Row(size, "test_sentences", len(gold)))
        if not bench.formalism.is_tree and chain["edges"].any():
            rows.append(Row(size, "uuas_ceiling", uuas_ceiling(gold.graphs)))
        return Outcome(rows, {self.files()[0]: self._stored(chain)})
