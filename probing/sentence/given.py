"""Probing sentences with vectors that the caller gives, or with a model that is in memory."""

from collections.abc import Iterator, Sequence
from typing import Any

from probing.corpus.reading import Skipped
from probing.encoders.arrays import ArrayEncoder, Vectors
from probing.encoders.loading import encoder_in_memory, load_tokenizer
from probing.encoders.names import GIVEN, split_name
from probing.encoders.protocol import Encoder
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from probing.sentence.probes import ProbeSet, load_probes
from probing.sentence.result import Analysis
from probing.sentence.run import analyse
from probing.sentence.sentences import Sentence
from probing.study.store import Study


def encoder_as_in(study: Study, model: Any, tokenizer: Any) -> Encoder:
    """The loaded model, with the study's pooling and precision."""
    own = study.model.reading
    return encoder_in_memory(model, tokenizer, ReadingOptions(own.pooling, own.precision))


def probes_of_model(study: Study | None, model: Any, tokenizer: Any) -> tuple[ProbeSet, Encoder]:
    way_out = "Run probing.run_study on this model, and give its result as study=."
    if study is None:
        raise ProbingError(f"A loaded model needs probes of its own. {way_out}")
    encoder = encoder_as_in(study, model, tokenizer)
    if encoder.card.revision != study.model.revision:
        raise ProbingError(
            f"The probes of {study.name} were not fitted to these weights in memory. {way_out}"
        )
    return load_probes(study), encoder


def encoder_of_vectors(
    sentences: Sequence[Sentence], vectors: Vectors, tokenizer: Any, probes: ProbeSet
) -> Encoder:
    card = probes.model
    if split_name(card.name)[0] != GIVEN:
        raise ProbingError(
            f"These probes were fitted to {card.name}, and cannot read other vectors. "
            "Give a study that run_study made from vectors of your model."
        )
    words = [sentence.words for sentence in sentences]
    encoder = ArrayEncoder(
        "", words, vectors, load_tokenizer(tokenizer), first_layer=card.first_layer
    )
    if (encoder.card.layers, encoder.card.width) != (card.layers, card.width):
        given, needed = (
            (each.layers - each.first_layer, len(words[0]), each.width)
            for each in (encoder.card, card)
        )
        raise ProbingError(
            f"The vectors have the shape {given}, and {card.name} needs {needed}. "
            "Give the same layers as in the study."
        )
    return encoder


def analyse_with(
    encoder: Encoder, sentences: Sequence[Sentence], probes: ProbeSet
) -> Iterator[Analysis | Skipped]:
    for sentence in (each.aligned() for each in sentences):
        reason = sentence.refusal() or encoder.refusal(sentence.words)
        if reason:
            yield Skipped(sentence.line, reason)
        else:
            yield analyse(sentence, probes, encoder)
