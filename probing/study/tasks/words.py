"""Fitting and scoring probes of word labels, as tasks."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from probing.birdseye.doubts import DIVERGED, TOO_LITTLE_DATA, UNDEFINED, join_doubts
from probing.corpus.properties import Labels, labels_of
from probing.measures import Measure
from probing.storage import derive_seed
from probing.structural.probe import Probe
from probing.structural.structures import SentenceScores
from probing.structural.word_controls import LabelCounts, where_wrong
from probing.structural.words import (
    COMPRESSION,
    HARD_WORDS,
    LABELLED_WORDS,
    WORD_ACCURACY,
    WORD_CONFUSION,
    WORD_MISTAKES,
    WORDS,
    WordLabels,
    read_labels,
)
from probing.study.samples import Sample
from probing.study.store import probe_file, scores_file
from probing.study.table import ARBITRARY_LABELS, COMMONEST_LABEL, Row
from probing.study.tasks.structural import Scored
from probing.study.tasks.task import Outcome, anchors_in
from probing.study.tasks.workbench import Workbench
from probing.study.word_files import (
    commonest_stem,
    confusion_setting,
    file_stem,
    scores_under,
    word_setting,
)

if TYPE_CHECKING:
    from probing.structural.word_fit import StandardVectors

_LEAST_SENTENCES = 100
_CONFUSIONS_KEPT = 20
# A language marks a property if so many of its test words have it, with more than one value.
_LEAST_WORDS_OF_A_LANGUAGE = 100
_FITS_IN_A_JOB = 16


class _References(NamedTuple):
    """What every layer's probe of one property is fitted to and scored against."""

    train: list[Labels]
    dev: list[Labels]
    test: list[Labels]
    hard: list[Labels]  # of test
    arbitrary_train: list[Labels]
    arbitrary_test: list[Labels]
    counts: SentenceScores  # of test: `length`, `labelled` and `hard`


@dataclass(frozen=True)
class _OfProperty(Scored):
    STAGE = "Word labels"
    property_name: str
    labels_key: str  # The corpus's fingerprint does not cover features or a user's own labels.
    # The language of each test sentence, for a corpus of several.
    languages: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)

    def _row(self, measure: Measure, value: float | np.ndarray, **columns: Any) -> Row:
        flag = join_doubts(
            columns.pop("flag", ""),
            TOO_LITTLE_DATA if len(self.train) < _LEAST_SENTENCES else "",
            UNDEFINED if np.isnan(value) else "",
        )
        shared: dict[str, Any] = {"variant": WORDS.variant, "group": self.property_name}
        return Row(len(self.train), measure.name, float(value), flag=flag, **shared, **columns)

    def _references(self, bench: Workbench) -> _References:
        def make() -> _References:
            samples = self.train, self.dev, self.test
            train, dev, test = (self._labels(bench, sample) for sample in samples)
            train_words = [graph.words for graph in bench.sample_graphs(self.train)]
            test_words = [graph.words for graph in bench.sample_graphs(self.test)]
            seen = LabelCounts(train_words, train)
            guesses = seen.commonest(test_words)
            guessed = WordLabels(guesses).against(test)
            counts = {
                "length": np.array([len(words) for words in test_words]),
                "labelled": guessed["labelled"],
                "hard": guessed["labelled"] - guessed["right"],
            }
            return _References(
                train,
                dev,
                test,
                where_wrong(guesses, test),
                seen.arbitrary(train_words, train, bench.seed),
                seen.arbitrary(test_words, test, bench.seed),
                counts,
            )

        key = self.train.key, self.dev.key, self.test.key, self.property_name
        return bench.keep("word labels", key, make, room=_FITS_IN_A_JOB)

    def _labels(self, bench: Workbench, sample: Sample) -> list[Labels]:
        return [labels_of(graph, self.property_name) for graph in bench.sample_graphs(sample)]

    def _by_language(self, test: Sequence[Labels]) -> Iterator[tuple[str, np.ndarray]]:
        """Yield each language that marks the property, with a weight of 1 for its sentences."""
        for language in dict.fromkeys(self.languages):
            is_own = np.array(self.languages) == language
            counts = Counter(chain.from_iterable(compress(test, is_own)))
            del counts[None]
            if len(counts) > 1 and counts.total() >= _LEAST_WORDS_OF_A_LANGUAGE:
                yield language, is_own.astype(float)


@dataclass(frozen=True)
class ScoreCommonestLabel(_OfProperty, stored_as="ScoreCommonestLabel"):
    """This task scores the guess that needs no model, and counts what all layers share."""

    def files(self) -> Sequence[str]:
        return [scores_file(len(self.train), commonest_stem(self.property_name), 0)]

    def run(self, bench: Workbench) -> Outcome:
        references = self._references(bench)
        scores = scores_under(COMMONEST_LABEL, references.counts)
        rows = []
        whole = None, np.ones(len(self.test))
        for language, weights in (whole, *self._by_language(references.test)):
            setting = word_setting(language=language)
            accuracy = WORD_ACCURACY.of(scores, weights)
            rows += [
                self._row(WORD_ACCURACY, accuracy, setting=setting, control=COMMONEST_LABEL),
                self._row(LABELLED_WORDS, weights @ scores["labelled"], setting=setting),
                self._row(HARD_WORDS, weights @ scores["hard"], setting=setting),
            ]
        return Outcome(rows, {self.files()[0]: self._stored(references.counts)})


@dataclass(frozen=True)
class _AtLayer(_OfProperty):
    layer: int

    def _read(self, probe: Probe, bench: Workbench, sample: Sample) -> WordLabels:
        def load() -> list[np.ndarray]:
            return bench.word_vectors(bench.sample_graphs(sample), self.layer)

        sentences = bench.keep("held-out words", (sample.key, self.layer), load, room=2)
        labels: list[Sequence[str]] = []
        # A few hundred sentences at once make one fast product, and take little memory.
        for start in range(0, len(sentences), 200):
            part = sentences[start : start + 200]
            read = iter(read_labels(probe, np.concatenate(part)))
            labels += [[next(read) for _ in range(len(vectors))] for vectors in part]
        return WordLabels(labels, self.property_name)


@dataclass(frozen=True)
class FitWordProbe(_AtLayer, stored_as="FitWordProbe"):
    """This task fits one property at one layer, with its control task and its online code."""

    hidden_units: int | None = None

    def describe(self) -> str:
        sizes = f"{len(self.train):,} / {len(self.dev):,} / {len(self.test):,}"
        return f"{self.STAGE}, on {sizes} train / dev / test sentences"

    def files(self) -> Sequence[str]:
        """A probe with a hidden layer is large, and nothing reads it, so only its scores stay."""
        names = (scores_file,) if self.hidden_units else (scores_file, probe_file)
        stem = file_stem(self.property_name, self.hidden_units)
        return [name(len(self.train), stem, self.layer) for name in names]

    def needs_vectors(self) -> Sequence[Sample]:
        return self.train, self.dev, self.test

    def seconds(self, bench: Workbench) -> float:
        words = anchors_in(self.train, bench)
        return (0.6 + words * 2e-8 * bench.model.width) * (1 + (self.hidden_units or 0) / 40)

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        return (WORDS.name, self.train.key, self.layer), _FITS_IN_A_JOB

    def run(self, bench: Workbench) -> Outcome:
        from probing.structural.word_fit import LabelledWords

        references = self._references(bench)
        vectors = self._training_vectors(bench)
        seed = derive_seed(bench.seed, "probe", WORDS.name, self.property_name, self.layer)
        real = LabelledWords(vectors, references.train, self.hidden_units)
        arbitrary = LabelledWords(vectors, references.arbitrary_train, self.hidden_units)
        probe = WORDS.fit(real, seed)
        read = self._read(probe, bench, self.test)
        by_control = self._read(WORDS.fit(arbitrary, seed), bench, self.test)
        own = {
            "right": read.against(references.test)["right"],
            "hard_right": read.against(references.hard)["right"],
            "control_right": by_control.against(references.arbitrary_test)["right"],
        }
        dev = self._read(probe, bench, self.dev).against(references.dev)
        rows = self._rows_of(probe, references, own, dev, real.compression(seed))
        contents = [self._stored(own), probe.to_bytes(bench.model)]
        return Outcome(rows, dict(zip(self.files(), contents, strict=False)))

    def _training_vectors(self, bench: Workbench) -> "StandardVectors":
        from probing.structural.word_fit import StandardVectors

        def load() -> StandardVectors:
            vectors = bench.word_vectors(bench.sample_graphs(self.train), self.layer)
            return StandardVectors(vectors, bench.device)

        return bench.keep("large", (WORDS.name, self.train.key, self.layer), load)

    def _rows_of(
        self,
        probe: Probe,
        references: _References,
        own: SentenceScores,
        dev: SentenceScores,
        compression: float,
    ) -> list[Row]:
        def row(measure: Measure, value: Any, control: str = "", **setting: Any) -> Row:
            return self._row(
                measure,
                value,
                layer=self.layer,
                setting=word_setting(self.hidden_units, **setting),
                control=control,
                flag="" if probe.is_finite else DIVERGED,
            )

        scores = references.counts | own
        of_control = scores_under(ARBITRARY_LABELS, scores)
        rows = [row(measure, measure.of(scores)) for measure in WORDS.measures]
        rows += [
            row(WORD_ACCURACY, WORD_ACCURACY.of(of_control), ARBITRARY_LABELS),
            row(WORD_ACCURACY, WORD_ACCURACY.of(dev, np.ones(len(self.dev))), split="dev"),
            row(COMPRESSION, compression),
        ]
        for language, weights in self._by_language(references.test):
            rows.append(row(WORD_ACCURACY, WORD_ACCURACY.of(scores, weights), language=language))
        return rows


@dataclass(frozen=True)
class CountWordConfusions(_AtLayer, stored_as="CountWordConfusions"):
    """This task counts a probe's commonest mistakes on test.

    The plan gives it the probe once the fits that it comes `after` are done.
    """

    probe: Probe | None = field(default=None, kw_only=True, compare=False, repr=False)

    def settings(self) -> dict[str, Any]:
        """The probe is named by its content, so its task is redone whenever the probe is."""
        return super().settings() | {"probe": self.probe and self.probe.content_key()}

    def needs_vectors(self) -> Sequence[Sample]:
        return (self.test,)

    def replaces(self) -> dict[str, object]:
        """Drop the earlier confusions, since another probe confuses other labels."""
        size = len(self.train)
        return {"sentences": size, "measure": WORD_CONFUSION.name, "group": self.property_name}

    def run(self, bench: Workbench) -> Outcome:
        assert self.probe
        read = self._read(self.probe, bench, self.test)
        mistakes: Counter[str] = Counter()
        for ours, theirs in zip(read.labels, self._labels(bench, self.test), strict=True):
            for label, gold in zip(ours, theirs, strict=True):
                if gold is not None and label != gold:
                    mistakes[confusion_setting(gold, label)] += 1
        rows = [
            self._row(WORD_CONFUSION, count, setting=setting, layer=self.layer)
            for setting, count in mistakes.most_common(_CONFUSIONS_KEPT)
        ]
        # A study knows a finished task by its rows, so even a probe with no mistake needs one.
        return Outcome([*rows, self._row(WORD_MISTAKES, mistakes.total())])
