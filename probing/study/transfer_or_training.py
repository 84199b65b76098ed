"""A probe that was fitted elsewhere, against one fitted on the corpus, on the same sentences."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.birdseye.doubts import join_doubts
from probing.errors import ProbingError, shorten
from probing.structural.reader import Reader
from probing.structural.readers import baselines_of
from probing.study.best_layer import LayerChoice, choose_layer
from probing.study.cross_validation import CrossValidation, cross_validations
from probing.study.evaluation import Evaluation, corpus_for
from probing.study.intervals import Interval, score_difference, score_interval
from probing.study.progress import Reporter
from probing.study.source import CorpusSource
from probing.study.store import Study
from probing.study.table import TRAINED_SENTENCES, select

Scores = Mapping[str, np.ndarray]


class Side(NamedTuple):
    """One of the two probes, with its score on the shared sentences."""

    study: Study
    score: Interval
    layer: LayerChoice | None  # None under cross-validation, where each fold chose its own
    fitted_on: int  # sentences; under cross-validation, the most that a fold had
    flag: str


@dataclass(frozen=True)
class TransferOrTraining:
    reader: Reader
    transferred: Side
    trained: Side
    validation: CrossValidation | None  # None if only the test split is compared
    baseline_name: str
    baseline: Interval
    difference: Interval  # trained minus transferred, with the sentences resampled together
    sentences: int
    left_out: int | None  # as the transferred probe was trained on them; None if that is not known


def compare_transfer(
    source: Study,
    own: Study,
    corpus: CorpusSource,
    reporter: Reporter,
    reader_name: str | None = None,
    device: str = "auto",
    allow_unknown_words: bool = False,
) -> TransferOrTraining:
    """Score the probe of `source` on the sentences that `own`, a study of `corpus`, has tested."""
    _check_pair(source, own)
    reader = _shared_reader(source, own, reader_name)
    measure = reader.chooser.name
    read = corpus_for(own, corpus, reporter)
    if read.fingerprint != own.corpus.fingerprint:
        raise ProbingError(
            f"The study {own.name} is of {own.corpus.name}, and {read.name} holds other sentences "
            "or trees. Give the corpus that the study was run on, unchanged."
        )
    validation = cross_validations(own).get(reader.name)
    trained, own_scores = _trained(own, reader, validation)
    choice = choose_layer(source, reader.name)
    evaluation = Evaluation(
        source,
        read,
        [reader.name],
        [choice.layer],
        device=device,
        allow_unknown_words=allow_unknown_words,
        places=own_scores["sentence"].astype(int).tolist(),
    )
    table, scores_of = evaluation.scored(reporter)
    size = source.probe_sentences(reader.name) or 0
    scores = scores_of(reader.name, choice.layer, size)
    rows = select(table, measure, variant=reader.variant, layer=choice.layer)
    _check_is_defined(source, reader, rows)
    transferred = Side(source, score_interval(measure, scores), choice, size, rows["flag"].iloc[0])
    own_scores = _on_sentences_of(scores, own_scores)
    baseline_name = baselines_of(measure)[0]
    seen = select(table, TRAINED_SENTENCES)["value"].iloc[0]
    return TransferOrTraining(
        reader,
        transferred,
        trained._replace(score=score_interval(measure, own_scores)),
        validation,
        baseline_name,
        score_interval(measure, scores_of(baseline_name, 0, size)),
        score_difference(measure, scores, own_scores),
        len(scores["sentence"]),
        None if np.isnan(seen) else int(seen),
    )


def _check_pair(source: Study, own: Study) -> None:
    if source.corpus.graph != own.corpus.graph:
        raise ProbingError(
            f"The probes of {source.name} learned {source.corpus.formalism.title}, and those of "
            f"{own.name} learned {own.corpus.formalism.title}. Give two studies of one kind of "
            "graph."
        )
    if source.corpus.fingerprint == own.corpus.fingerprint:
        raise ProbingError(
            f"{source.name} and {own.name} are studies of the same corpus, so nothing is "
            "transferred. Use `probing compare`, or compare_studies in Python."
        )
    if not own.finished:
        raise ProbingError(f"The study {own.name} is unfinished. Run its command again.")


def _shared_reader(source: Study, own: Study, reader_name: str | None) -> Reader:
    """Return the reader that is named, or the first that both have, cross-validated if any is."""
    shared = [
        name
        for name, reader in own.readers.items()
        if reader.by_layer and own.probe_sentences(name) and source.probe_sentences(name)
    ]
    if not shared:
        raise ProbingError(
            f"{source.name} and {own.name} share no probe of a layer's vectors. Run the command "
            f"of {own.name} again, with --probes naming one that {source.name} has."
        )
    if reader_name is None:
        validated = [name for name in shared if name in cross_validations(own)]
        return own.readers[(validated or shared)[0]]
    if reader_name not in shared:
        raise ProbingError(
            f"{source.name} and {own.name} do not both have a probe {shorten(reader_name)} for "
            f"each layer. Choose from: {', '.join(shared)}."
        )
    return own.readers[reader_name]


def _trained(own: Study, reader: Reader, validation: CrossValidation | None) -> tuple[Side, Scores]:
    """Return the corpus's own probe, and its scores on all the sentences that it was tested on."""
    measure = reader.chooser.name
    if validation:
        choice = None
        size = validation.folding.sentences
        rows = validation.at_chosen_layers(measure)
        scores = validation.scores()
    else:
        choice = choose_layer(own, reader.name)
        size = own.probe_sentences(reader.name) or 0
        rows = own.select(measure, variant=reader.variant, sentences=size, layer=choice.layer)
        scores = own.sentence_scores(reader.name, choice.layer, size)
    _check_is_defined(own, reader, rows)
    flag = join_doubts(*rows["flag"])
    return Side(own, score_interval(measure, scores), choice, size, flag), scores


def _check_is_defined(study: Study, reader: Reader, rows: pd.DataFrame) -> None:
    if rows["value"].isna().all():
        raise ProbingError(
            f"The {reader.title.lower()} of {study.name} has no {reader.chooser.title} on these "
            f"sentences (flagged {join_doubts(*rows['flag'])}), so nothing can be compared. "
            "Choose another probe or study."
        )


def _on_sentences_of(kept: Scores, scores: Scores) -> Scores:
    is_kept = np.isin(scores["sentence"], kept["sentence"])
    return {name: values[is_kept] for name, values in scores.items()}
