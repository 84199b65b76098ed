"""The models that sentences go through, shared by all visitors, and what they last gave."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from probing.annotate.parser.reference import shipped_parser
from probing.annotate.parser.shipped import PARSERS
from probing.bounded_cache import BoundedCache
from probing.encoders.inputs import VECTORS, Input
from probing.encoders.loading import encoder_in_memory, load_encoder
from probing.encoders.names import full_name, names_a_path
from probing.encoders.pool import DEFAULT_CARD, WARM_UP, Models
from probing.encoders.protocol import Encoder, ModelCard, Words
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError
from probing.sentence.sentences import read_sentences

# So that a corrected alignment, or another study of the same model, needs no forward pass.
_inputs: BoundedCache[np.ndarray] = BoundedCache(room=48 * 2**20, size=lambda array: array.nbytes)


def _warm_up(card: ModelCard) -> None:
    """Ready what the first sentence will need besides the model."""
    read_sentences(" ".join(WARM_UP))
    for parser in (shipped_parser(which) for which in PARSERS if which.card == card):
        parser.check_model(card)
        parser.parse(WARM_UP, np.zeros((card.layers, len(WARM_UP), card.width)))


MODELS = Models(warm_up=_warm_up)


@contextmanager
def using_model(model: Any, tokenizer: Any = None, device: str = "cpu") -> Iterator[Encoder]:
    """Lend the encoder of a model that is given by its name or folder, or is already loaded.

    On the CPU, a named model is the one that the probes use, and stays loaded for the next call.
    """
    from probing.training.hardware import choose_device

    if not isinstance(model, str | Path):
        yield encoder_in_memory(model, tokenizer, ReadingOptions())
        return
    if tokenizer is not None:
        raise ProbingError("A named model brings its tokenizer. Give one only with a loaded model.")
    name = full_name(str(model))
    device = choose_device(device)
    if device != "cpu":
        yield load_encoder(name, device=device)
        return
    with MODELS.using(_card_named(name)) as loading:
        yield loading.encoder()


def _card_named(name: str) -> ModelCard:
    """Return the card of a model that is in memory, which spares a question to the hub."""
    if not names_a_path(name):  # A folder's weights may have changed since they were loaded.
        for card in (DEFAULT_CARD, *MODELS.cards()):
            if card.name == name and not card.reading.options():
                return card
    return load_encoder(name).card


def remembered_input(card: ModelCard, words: Words, needs: Input = VECTORS) -> np.ndarray:
    """Return one sentence's input from the shared model, which runs unless it has just done so."""

    def run() -> np.ndarray:
        with MODELS.using(card) as model:
            refuse(model.encoder().refusal(words))
            if needs is VECTORS:
                return model.batcher.encode(model.encoder(), words)
            return input_from(model.encoder(), words, needs)

    return _inputs.get((card, tuple(words), needs), run)


def input_from(encoder: Encoder, words: Words, needs: Input) -> np.ndarray:
    refuse(needs.refusal(encoder))
    [(_, array)] = needs.extract(encoder, [words])
    return array


def refuse(reason: str | None) -> None:
    if reason:
        raise ProbingError(reason[0].upper() + reason[1:])
