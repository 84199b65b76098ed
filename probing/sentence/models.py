"""The models that sentences go through, shared by all visitors, and what they last gave."""

import numpy as np

from probing.annotate.parser.reference import shipped_parser
from probing.annotate.parser.shipped import PARSERS
from probing.bounded_cache import BoundedCache
from probing.encoders.inputs import VECTORS, Input
from probing.encoders.pool import WARM_UP, Models
from probing.encoders.protocol import Encoder, ModelCard, Words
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
