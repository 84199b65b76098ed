"""A sentence word by word: the tree in each of its beginnings, and the words expected next."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from probing.behaviour.surprisal import pieces_by_word
from probing.behaviour.typed import TypedText
from probing.corpus.reading import is_punctuation
from probing.encoders.architecture import is_decoder
from probing.encoders.loading import encode_up_to
from probing.encoders.protocol import Encoder, Words
from probing.structural.labelled import LABELLED
from probing.structural.probe import Probe
from probing.structural.structures import Parse

if TYPE_CHECKING:
    import torch

    from probing.encoders.language_model import LanguageModel

# With one blank at the end of a text, a masked model nearly always fills in a full stop. These
# leave it room to go on, and the first of them is read.
_BLANKS_AFTER_A_PREFIX = 4


class Expected(NamedTuple):
    word: str  # A piece that would lengthen the last word starts with an ellipsis.
    probability: float


def prefix_vectors(encoder: Encoder, words: Words, layer: int) -> list[np.ndarray]:
    """Return the (word, hidden) vectors of each beginning, read as a sentence of its own.

    A decoder's vectors do not depend on later words, so one pass gives them all.
    """
    lengths = range(1, len(words) + 1)
    config = getattr(encoder, "config", None)
    if config and is_decoder(config):
        [vectors] = encode_up_to(encoder, [words], layer)
        return [vectors[layer, :length] for length in lengths]
    encoded = encode_up_to(encoder, [words[:length] for length in lengths], layer)
    return [vectors[layer] for vectors in encoded]


def prefix_parses(encoder: Encoder, probe: Probe, layer: int, words: Words) -> list[Parse]:
    """Return the tree that a labelled probe reads after each word. Its arrays are (word,)."""
    is_word = np.array([not is_punctuation(word) for word in words])
    parses = []
    for vectors in prefix_vectors(encoder, words, layer):
        reading = LABELLED.apply(probe, vectors[None])
        heads, labels = LABELLED.read(probe, reading, is_word[None, : len(vectors)]).parse
        parses.append(Parse(heads[0], labels[0]))
    return parses


def expected_next(model: "LanguageModel", typed: TypedText, count: int) -> list[list[Expected]]:
    """Return the likeliest pieces after each word of the sentence's `Surprisal`, likeliest first.

    A masked model is shown the sentence only so far, and then some blanks.
    """
    import torch

    pieces = model.cut(typed.text)
    own_places = pieces.own_places
    lengths = []
    length = own_places[0] if own_places else 1
    for places in pieces_by_word(typed, pieces).values():
        length = places[-1] + 1 if places else length
        lengths.append(length)
    if model.is_masked:
        closing = pieces.ids[length:]
        rows = [_after_blanks(model, pieces.ids[:length], closing) for length in lengths]
    else:
        inputs = {"input_ids": torch.tensor([pieces.ids])}
        last_places = [length - 1 for length in lengths]
        rows = list(model.log_probabilities(inputs, [0] * len(lengths), last_places))
    return [
        _likeliest(model, pieces.ids[:length], row, count)
        for length, row in zip(lengths, rows, strict=True)
    ]


def _after_blanks(model: "LanguageModel", prefix: list[int], closing: list[int]) -> "torch.Tensor":
    import torch

    ids = [*prefix, *[model.tokenizer.mask_token_id] * _BLANKS_AFTER_A_PREFIX, *closing]
    return model.log_probabilities({"input_ids": torch.tensor([ids])}, [0], [len(prefix)])[0]


def _likeliest(
    model: "LanguageModel", prefix: list[int], log_probabilities: "torch.Tensor", count: int
) -> list[Expected]:
    before = model.decode(prefix[-1:])
    best = log_probabilities.topk(count)
    expected = []
    for piece, probability in zip(best.indices.tolist(), best.values.exp().tolist(), strict=True):
        added = model.decode([*prefix[-1:], piece]).removeprefix(before)
        if piece in model.tokenizer.all_special_ids:
            word = (
                "(unknown)"
                if piece == model.tokenizer.unk_token_id and model.is_masked
                else "(end)"
            )
        elif not added.strip():
            word = "(new line)" if "\n" in added else "(space)"
        elif added[0].isalnum() and before[-1:].isalnum():
            word = f"…{added}"
        else:
            word = added.strip()
        expected.append(Expected(word, probability))
    return expected
