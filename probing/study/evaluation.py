"""A study's stored probes, scored on another corpus with nothing refitted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load

from probing.birdseye.doubts import UNDEFINED, join_doubts
from probing.corpus.named import NAMED_CORPORA
from probing.encoders.choosing import check_can_read
from probing.encoders.loading import load_encoder
from probing.encoders.memory import check_memory
from probing.encoders.names import GIVEN, LINEAR, split_name
from probing.encoders.protocol import Encoder, check_was_read_rightly
from probing.errors import ProbingError
from probing.folders import cache_folder
from probing.public_names import same_vectors
from probing.structural.phrases import PhraseReader
from probing.structural.readers import DEPTH, READERS, layer_readers
from probing.study.executors import run_job
from probing.study.intervals import ScoresOf, with_intervals
from probing.study.progress import Reporter
from probing.study.samples import Sample, Sampler
from probing.study.settings import Settings
from probing.study.source import Corpus, CorpusSource, load_corpus, split_of_file
from probing.study.store import Study, as_results, scores_file
from probing.study.table import OTHER_CHECKPOINT, STORED_TYPES, TRAINED_SENTENCES, Row
from probing.study.tasks.phrases import ReadsPhrases, ScoreBranching
from probing.study.tasks.preparing import Encode
from probing.study.tasks.structural import ScoreLinear, UsesProbe
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench
from probing.study.trained_on import training_keys
from probing.study.wrong_values import with_faults_of_probes, without_wrong_values
from probing.training.hardware import choose_device

_SKIPS_SHOWN = 5


@dataclass(frozen=True)
class _ScoreProbe(UsesProbe):
    """This task scores a stored probe. Of the sample `train`, it uses only the size."""

    def run(self, bench: Workbench) -> Outcome:
        assert self.probe
        scored = self._score(self.probe, bench, self.test)
        rows = self._rows(self.reader, scored, **self._columns(self.probe))
        file = scores_file(len(self.train), self.kind, self.layer)
        return Outcome(rows, {file: self._stored(scored)})


@dataclass(frozen=True)
class _ScorePhrases(ReadsPhrases, _ScoreProbe):
    """This task scores a stored phrase probe, with the margin that the study chose on dev."""


@dataclass(frozen=True)
class Evaluation:
    study: Study
    corpus: CorpusSource | Corpus
    probes: Sequence[str] = ()  # default: all that the study has, and likewise the layers
    layers: Sequence[int] = ()
    model: str | Encoder | None = None  # with `revision`: in place of the study's own
    revision: str | None = None
    device: str = "auto"
    allow_unknown_words: bool = False  # score a corpus even if the model cannot read it
    places: Sequence[int] = ()  # the sentences to score, in place of those that the corpus offers

    def run(self, reporter: Reporter) -> pd.DataFrame:
        """Return the scores in the columns of a study's results, followed by `low` and `high`."""
        return with_intervals(*self.scored(reporter))

    def scored(self, reporter: Reporter) -> tuple[pd.DataFrame, ScoresOf]:
        """Return the results, and a function that gives each sentence's scores."""
        study = self.study
        layers_of = self._chosen_layers()
        corpus = corpus_for(study, self.corpus, reporter)
        corpus.check_is_no_probes_output()
        origin = corpus.card().origin_note()
        if origin:
            reporter.notice(origin)
        reader_names_by_size = self._suited(list(layers_of), corpus, reporter)
        encoder = self._encoder(reporter)
        allowed = self.allow_unknown_words or corpus.fingerprint == study.corpus.fingerprint
        sentences = [graph.words for graph in corpus.graphs]
        notice = check_can_read(encoder, sentences, corpus.name, allowed)
        if notice:
            reporter.notice(notice)
        bench = Workbench(corpus.graphs, encoder.card, study.seed, cache_folder(), self.device)
        bench.encoder_at_hand = encoder
        sampler = Sampler(corpus, study.seed, encoder.refusal)
        tests = {size: self._test_sample(sampler, size, reporter) for size in reader_names_by_size}
        _report_skipped(sampler, reporter)
        rows: list[Row] = []
        files: dict[str, bytes] = {}
        for size, (test, seen) in tests.items():
            chosen = {
                reader_name: layers_of[reader_name] for reader_name in reader_names_by_size[size]
            }
            tasks = list(self._tasks(chosen, size, test))
            cached = [
                layers for reader_name, layers in chosen.items() if READERS[reader_name].by_layer
            ]
            if cached:
                _fill_cache(encoder, bench, test, set().union(*cached), reporter)
            doubt = OTHER_CHECKPOINT if self._is_other(encoder) else ""
            rows.append(seen)
            for done, task in enumerate(tasks):
                reporter.progress("Scoring", done / len(tasks), None)
                [outcome] = run_job([task], bench)
                files |= outcome.files
                rows += [
                    row if row.layer is None else row._replace(flag=join_doubts(row.flag, doubt))
                    for row in outcome.rows
                ]

        def scores_of(reader_name: str, layer: int, size: int) -> dict[str, np.ndarray]:
            arrays = load(files[scores_file(size, reader_name, layer)])
            return {name: values.astype(np.float64) for name, values in arrays.items()}

        table = pd.DataFrame([(*row, "") for row in rows], columns=list(STORED_TYPES))
        table = table.astype(STORED_TYPES).round({"value": 5})
        table = without_wrong_values(with_faults_of_probes(table, study.stored_rows))
        return as_results(table, study.name, corpus.card(), encoder.card), scores_of

    def _chosen_layers(self) -> dict[str, list[int]]:
        """Return the layers to score for each reader, and refuse what the study lacks."""
        study = self.study
        asked = Settings(probes=self.probes, layers=self.layers)  # type: ignore[arg-type]
        if study.corpus.parsed:
            raise ProbingError(
                f"The probes of {study.name} were fitted only to the words that another graph "
                "covers, so they cannot read another corpus. Choose another study."
            )
        stored = {
            reader_name: study.probe_layers(reader_name) for reader_name in asked.probes or READERS
        }
        if not asked.probes and any(stored[reader_name] for reader_name in layer_readers()):
            # Any other reader runs the model afresh, so it waits to be asked for.
            stored = {reader_name: stored[reader_name] for reader_name in layer_readers()}
        lacking = [reader_name for reader_name, layers in stored.items() if not layers]
        if lacking and (asked.probes or len(lacking) == len(stored)):
            raise ProbingError(
                f"The study {study.name} has no `{lacking[0]}` probe. {study.way_to(lacking[0])}"
            )
        known = sorted(set().union(*stored.values()))
        absent = set(asked.layers).difference(known)
        if absent:
            raise ProbingError(
                f"The study {study.name} has no such probe at layer {min(absent)}. Choose from: "
                f"{', '.join(map(str, known))}."
            )
        wanted = set(asked.layers or known)
        chosen = {
            reader_name: sorted(wanted.intersection(layers))
            for reader_name, layers in stored.items()
        }
        return {reader_name: layers for reader_name, layers in chosen.items() if layers}

    def _suited(
        self, reader_names: list[str], corpus: Corpus, reporter: Reporter
    ) -> dict[int, list[str]]:
        """Return the readers that can read the corpus, by the size of their training sample."""
        by_size = defaultdict(list)
        learned = self.study.corpus
        given = corpus.formalism
        suited = [reader_name for reader_name in reader_names if READERS[reader_name].suits(given)]
        if not suited or given.has_phrases != learned.formalism.has_phrases:
            raise ProbingError(
                f"The {READERS[reader_names[0]].title.lower()} of {self.study.name} cannot read "
                f"{given.title}. Give a corpus of {learned.formalism.title}."
            )
        for reader_name in reader_names:
            if reader_name in suited:
                by_size[self.study.probe_sentences(reader_name) or 0].append(reader_name)
            else:
                title = READERS[reader_name].title.lower()
                reporter.notice(f"The {title} is left out: it cannot read {given.title}.")
        if learned.graph != corpus.kind:
            reporter.notice(
                f"The probes learned {learned.formalism.title}, and are scored on {given.title}."
            )
        return by_size

    def _encoder(self, reporter: Reporter) -> Encoder:
        own = self.study.model
        device = choose_device(self.device)
        if not self.model and split_name(own.name)[0] == GIVEN:
            raise ProbingError(
                f"The study {self.study.name} was given its vectors as arrays, or its model in "
                "memory. Give that model to probing.evaluate, or this corpus to probing.run_study "
                "as its test split."
            )
        encoder = self.model or own.name
        if isinstance(encoder, str):
            revision = self.revision or (None if self.model else own.revision)
            encoder = load_encoder(encoder, revision, device, own.reading)
        check_was_read_rightly(own, encoder.card)
        if not self._is_other(encoder):
            return encoder
        card = encoder.card
        architecture, studied = _architecture(encoder), _studied_architecture(self.study)
        if (card.layers, card.width, architecture) != (
            own.layers,
            own.width,
            studied or architecture,
        ):
            raise ProbingError(
                f"{card.name} ({architecture}, {card.layers} layers of width {card.width}) is not "
                f"a checkpoint of the architecture of {own.name} ({studied or 'not at hand'}, "
                f"{own.layers} layers of width {own.width}). Run a study of it instead."
            )
        reporter.notice(
            f"The probes were fitted to {own.name} (revision {own.revision[:8]}), and read another "
            f"checkpoint: {card.name} (revision {card.revision[:8]}). A lower score shows that "
            "the structure has moved, not that it is gone."
        )
        return encoder

    def _is_other(self, encoder: Encoder) -> bool:
        return not same_vectors(encoder.card.revision, self.study.model.revision)

    def _test_sample(self, sampler: Sampler, size: int, reporter: Reporter) -> tuple[Sample, Row]:
        """Return the sentences to score, and the row that counts those left out as trained on."""
        corpus = sampler.corpus
        offered = list(self.places) or self._offered(sampler, reporter)
        seen = self._seen(corpus, offered, size, reporter)
        places = [place for place in offered if place not in (seen or ())]
        if not places:
            raise ProbingError(
                f"The probes of {self.study.name} were trained on every sentence that "
                f"{corpus.name} offers, so nothing is left to score. Give other sentences."
            )
        if corpus.fingerprint == self.study.corpus.fingerprint:
            tested = self.study.sentence_scores(LINEAR, 0, size)["sentence"].astype(int).tolist()
            own = [place for place in tested if place not in (seen or ())]
            if len(own) < len(places):
                reporter.notice(
                    f"This is the study's own corpus, so its {len(own):,} test sentences are "
                    "scored, as in the study itself."
                )
            places = own
        sample = sampler.usable(places)
        if not sample:
            skipped = sampler.skipped()
            why = f" The first is skipped because {skipped[0]['reason']}" if skipped else ""
            raise ProbingError(f"No held-out sentence of {corpus.name} can be scored.{why}")
        if seen is None:
            return sample, Row(size, TRAINED_SENTENCES, np.nan, flag=UNDEFINED)
        return sample, Row(size, TRAINED_SENTENCES, len(seen))

    def _offered(self, sampler: Sampler, reporter: Reporter) -> list[int]:
        """Return all the places of a corpus that has no splits, or else its test split."""
        corpus = sampler.corpus
        is_named = isinstance(self.corpus, str) and self.corpus in NAMED_CORPORA
        if not is_named and set(corpus.splits) == {"all"}:
            return list(range(len(corpus.graphs)))
        if corpus.fingerprint == self.study.corpus.fingerprint:
            return self.study.splits()["test"]
        if "test" not in corpus.splits:
            reporter.notice(f"{corpus.name} has no test split, so a seeded tenth of it is scored.")
        return sampler.order["test"]

    def _seen(
        self, corpus: Corpus, places: list[int], size: int, reporter: Reporter
    ) -> set[int] | None:
        """Return the places whose sentences the probes trained on, or None if nothing tells."""
        keys = training_keys(self.study, size, corpus)
        if keys is None:
            if "test" not in corpus.splits:
                self._refuse_its_training_files(corpus, places)
            reporter.notice(
                f"The study {self.study.name} has no record of its training sentences, so it is "
                "not known whether any are among these. A new run of it would keep one."
            )
            return None
        trained = set(keys.tolist())
        seen = {place for place in places if corpus.keys[place] in trained}
        if seen:
            reporter.notice(
                f"Left out {len(seen):,} of these {len(places):,} sentences, since the probes were "
                "trained on them."
            )
        return seen

    def _refuse_its_training_files(self, corpus: Corpus, places: list[int]) -> None:
        studied = self.study.corpus.checksums
        trained_on = {
            checksum
            for name, checksum in studied.items()
            if len(studied) == 1 or split_of_file(Path(name)) not in ("dev", "test")
        }
        for name in dict.fromkeys(corpus.files[place] for place in places):
            if corpus.checksums.get(name) in trained_on:
                raise ProbingError(
                    f"The probes of {self.study.name} were trained on {name}. Give the study's "
                    "whole corpus, to score its test sentences, or give other sentences."
                )

    def _tasks(self, layers_of: dict[str, list[int]], size: int, test: Sample) -> Iterator[Task]:
        samples = Sample(tuple(range(size))), Sample(()), test
        probe = partial(self.study.probe, sentences=size)
        if self.study.corpus.formalism.has_phrases:
            yield ScoreBranching(*samples)
        else:
            yield ScoreLinear(*samples)
        # The tasks go layer by layer, since the bench holds one layer's vectors at a time.
        for layer in sorted(set().union(*layers_of.values())):
            for reader_name in (name for name, layers in layers_of.items() if layer in layers):
                at = (*samples, reader_name, layer)
                fitted = probe(reader_name, layer)
                if isinstance(self.study.readers[reader_name], PhraseReader):
                    yield _ScorePhrases(*at, probe=fitted, depth=probe(DEPTH.name, layer))
                else:
                    yield _ScoreProbe(*at, probe=fitted)


def corpus_for(study: Study, source: CorpusSource | Corpus, reporter: Reporter) -> Corpus:
    """Load a corpus, as the study's kind of graph if its files hold that."""
    if isinstance(source, Corpus):
        return source
    corpus = load_corpus(source, None, reporter.download)
    if corpus.kind != study.corpus.graph:
        with suppress(ProbingError):  # CoNLL-U, for one, may hold the study's kind as well
            return load_corpus(source, kind=study.corpus.graph)
    return corpus


def _architecture(encoder: Encoder) -> str:
    return getattr(getattr(encoder, "config", None), "model_type", type(encoder).__name__)


def _studied_architecture(study: Study) -> str | None:
    """Return the architecture of the study's model, or None if its checkpoint is gone.

    The probes still fix the number of layers and their width.
    """
    try:
        return _architecture(load_encoder(study.model.name, study.model.revision))
    except ProbingError:
        return None


def _report_skipped(sampler: Sampler, reporter: Reporter) -> None:
    skipped = [*sampler.corpus.skipped, *sampler.skipped()]
    for text in sampler.corpus.notices:
        reporter.notice(text)
    for each in skipped[:_SKIPS_SHOWN]:
        reporter.notice("Skipped {file}, line {line}: {reason}".format(**each))
    if len(skipped) > _SKIPS_SHOWN:
        reporter.notice(f"Sentences skipped in all: {len(skipped):,}.")


def _fill_cache(
    encoder: Encoder, bench: Workbench, test: Sample, layers: set[int], reporter: Reporter
) -> None:
    sentences = [graph.words for graph in bench.sample_graphs(test)]
    tasks = Encode.missing(sentences, layers, bench)
    if tasks:
        check_memory(encoder)
        reporter.progress("Fetching the model", 0, None)
        encoder.fetch()
    Encode.run_here(tasks, encoder, bench, reporter)
