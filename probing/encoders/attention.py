"""Attention between words, from a transformer's attention between pieces.

As in Clark and others (2019), a word attends as the mean of its pieces does, and receives the sum
of what its pieces receive. What goes to special tokens is left out, so a row sums to less than 1.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, runtime_checkable

import numpy as np

from probing.encoders.inputs import Input
from probing.encoders.names import describe
from probing.encoders.pieces import Pieces
from probing.encoders.protocol import Encoder, Words
from probing.errors import ProbingError


@runtime_checkable
class Attending(Protocol):
    """An encoder that may have attention heads."""

    @property
    def has_attention(self) -> bool: ...

    def attend(self, sentences: Sequence[Words]) -> Iterator[tuple[int, np.ndarray]]: ...


def why_no_attention(encoder: Encoder) -> str | None:
    """Say in one sentence why this encoder's attention cannot be read, or return None."""
    if isinstance(encoder, Attending) and encoder.has_attention:
        return None
    return (
        f"There is no attention to read in {describe(encoder.card.name)}, so choose a transformer "
        "with attention heads in every layer, such as BERT or GPT-2."
    )


def attention_of(encoder: Encoder, sentences: Sequence[Words]) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each sentence's place and its float32 attention, as (layer, head, word, word).

    The first of the two words attends to the second. Index 0 holds layer 1, whose attention makes
    layer 1's vectors. Sentences come in any order, and only one batch is in memory at a time.
    """
    reason = why_no_attention(encoder)
    if reason:
        raise ProbingError(reason)
    assert isinstance(encoder, Attending)
    return encoder.attend(sentences)


ATTENTION = Input("attention", attention_of, why_no_attention, word_axes=(2, 3))


def share_to_special_tokens(attention: np.ndarray) -> np.ndarray:
    """Turn (..., word, word) attention into the share of each word's that reaches no word."""
    return np.clip(1 - attention.sum(axis=-1), 0, 1)


def between_words(between_pieces: np.ndarray, cut: Pieces) -> np.ndarray:
    """Turn one sentence's (..., piece, piece) attention into (..., word, word)."""
    owns = np.zeros((len(cut.of_word), between_pieces.shape[-1]), np.float32)
    for word, positions in enumerate(cut.of_word):
        owns[word, positions] = 1
    as_source = owns / owns.sum(axis=1, keepdims=True)
    # Two words that share a piece share what it receives.
    as_target = owns / np.maximum(owns.sum(axis=0), 1)
    return as_source @ between_pieces @ np.ascontiguousarray(as_target.T)


@contextmanager
def eager_attention(model: Any) -> Iterator[None]:
    """Within the block, the model uses the slower implementation that reports its attention."""
    usual = model.config._attn_implementation
    model.set_attn_implementation("eager")
    try:
        yield
    finally:
        model.set_attn_implementation(usual)
