"""Sentences through a model, the parser and the probes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from probing.annotate.parser.reference import shipped_parser
from probing.annotate.parser.shipped import PARSERS
from probing.corpus.graph import Graph
from probing.corpus.reading import Skipped
from probing.encoders.protocol import Encoder, ModelCard
from probing.errors import ProbingError
from probing.sentence.languages import notes_under, parser_of
from probing.sentence.models import MODELS, refuse, remembered_input
from probing.sentence.notes import parser_can_read
from probing.sentence.phrases import analysis_type
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis
from probing.sentence.sentences import Sentence
from probing.structural.probe import squared_distances
from probing.structural.reader import LinearReader
from probing.structural.readers import READERS

# Enough for the encoder to group sentences by length; about 100 MB of vectors.
_SENTENCES_PER_BATCH = 128

# For each sentence, the model's (layer, word, hidden).
_VectorSource = Callable[[ModelCard, list[Sentence]], list[np.ndarray]]


def models_for(sentence: Sentence, probes: ProbeSet) -> list[ModelCard]:
    """The probes' model, and the parser's if that is needed and is another."""
    parser = parser_of(sentence, probes)
    return [probes.model, parser.card] if parser and parser.card != probes.model else [probes.model]


def check(sentence: Sentence, probes: ProbeSet) -> None:
    """Refuse what can be refused before any model loads."""
    check_kind(sentence, probes)
    refuse(sentence.refusal())


def analyse(sentence: Sentence, probes: ProbeSet, encoder: Encoder | None = None) -> Analysis:
    """Analyse a sentence. `encoder` stands for the probes' model, if the caller holds it."""
    sentence = sentence.aligned()
    check(sentence, probes)

    def given_or_remembered(card: ModelCard, _: list[Sentence]) -> list[np.ndarray]:
        if encoder and card == probes.model:
            return encoder.encode([sentence.words])
        return [remembered_input(card, sentence.words)]

    analysis = next(_analyse_batch([sentence], probes, given_or_remembered))
    return replace(analysis, encoder=encoder)


def analyse_all(sentences: Iterable[Sentence], probes: ProbeSet) -> Iterator[Analysis | Skipped]:
    """For each sentence in order, its analysis or why it has none. Memory stays flat."""
    checked = (_unless_refused(sentence.aligned(), probes) for sentence in sentences)
    while True:
        batch = list(islice(checked, _SENTENCES_PER_BATCH))
        if not batch:
            return
        accepted = [one for one in batch if isinstance(one, Sentence)]
        analyses = _analyse_batch(accepted, probes, _encode)
        yield from (next(analyses) if isinstance(one, Sentence) else one for one in batch)


def read_vectors(
    sentence: Sentence, probes: ProbeSet, reference: Graph | None, vectors: np.ndarray
) -> Analysis:
    anchored = reference.at_anchors(vectors) if reference else vectors
    readings = {}
    for reader_name, stack in probes.stacks.items():
        reader = READERS[reader_name]
        if isinstance(reader, LinearReader):
            readings[reader_name] = reader.reading_of(stack.project(anchored)).astype(np.float32)
        elif reader.by_layer:
            by_layer = zip(stack.fitted, anchored[list(stack.layers), None], strict=True)
            readings[reader_name] = np.concatenate([reader.apply(*each) for each in by_layer])
        else:
            continue  # Its input is fetched only if someone asks for its tree.
        if not np.isfinite(readings[reader_name]).all():
            raise ProbingError(
                f"{probes.model.name} gave NaN or infinite values for this sentence. "
                "Check its weights, or choose another study."
            )
    raw = squared_distances(anchored).astype(np.float32)
    notes = tuple(notes_under(sentence, probes))
    labels = {each.name: each.read(vectors) for each in probes.asked}
    return analysis_type(probes)(
        sentence, probes, reference, readings, raw, notes, word_labels=labels
    )


def _analyse_batch(
    sentences: list[Sentence], probes: ProbeSet, source: _VectorSource
) -> Iterator[Analysis]:
    vectors = source(probes.model, sentences)
    references = [_own_reference(sentence) for sentence in sentences]
    parsers = [parser_of(sentence, probes) for sentence in sentences]
    for parser in PARSERS:
        if parser not in parsers:
            continue
        places = [place for place, own in enumerate(parsers) if own == parser]
        typed = [sentences[place] for place in places]
        if probes.model == parser.card:
            for_parser = [vectors[place] for place in places]
        else:
            for_parser = source(parser.card, typed)
        trees = shipped_parser(parser).parse_many(
            [sentence.words for sentence in typed], for_parser
        )
        for place, tree in zip(places, trees, strict=True):
            references[place] = tree
    for sentence, reference, rows in zip(sentences, references, vectors, strict=True):
        yield read_vectors(sentence, probes, reference, rows)


def _own_reference(sentence: Sentence) -> Graph | None:
    if sentence.pipeline and parser_can_read(sentence):
        return sentence.pipeline.parser().parse(sentence.words)
    return sentence.graph


def _encode(card: ModelCard, sentences: list[Sentence]) -> list[np.ndarray]:
    with MODELS.using(card) as model:
        return model.encoder().encode([sentence.words for sentence in sentences])


def _refusal_by(card: ModelCard, sentence: Sentence) -> str | None:
    with MODELS.using(card) as model:
        return model.encoder().refusal(sentence.words)


def _unless_refused(sentence: Sentence, probes: ProbeSet) -> Sentence | Skipped:
    check_kind(sentence, probes)
    reason = sentence.refusal()
    for card in models_for(sentence, probes):
        reason = reason or _refusal_by(card, sentence)
    return Skipped(sentence.line, reason) if reason else sentence


def check_kind(sentence: Sentence, probes: ProbeSet) -> None:
    if sentence.graph and sentence.kind != probes.corpus.graph:
        raise ProbingError(
            f"The probes of {probes.study} learned {probes.corpus.formalism.title}, and the input "
            f"holds {sentence.formalism.title}. Choose a study of those."
        )
