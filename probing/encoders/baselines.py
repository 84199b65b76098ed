"""Hewitt and Manning's baselines: what a probe finds where no model has read the sentence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch

from probing.encoders.names import LINEAR
from probing.encoders.protocol import Encoder, ModelCard, Words, derived_card
from probing.errors import ProbingError
from probing.limits import MAX_WORDS

_PROJ0_WIDTH = 1024


class Linear:
    """The left-to-right chain, embedded exactly: words i and j are at squared distance |i - j|."""

    card = ModelCard(LINEAR, LINEAR, 1, MAX_WORDS)

    def refusal(self, words: Words) -> str | None:
        return None if len(words) <= MAX_WORDS else f"it has over {MAX_WORDS} words. Split it."

    def fetch(self) -> None:
        pass

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        return [np.tri(len(words), MAX_WORDS, -1, dtype=np.float32)[None] for words in sentences]


class _OverStatic:
    def __init__(self, prefix: str, static: Encoder) -> None:
        if static.card.layers != 1:
            raise ProbingError(
                f"{prefix} is built on vectors of one layer, and {static.card.name} has "
                f"{static.card.layers}. Try {prefix}:embeddings:MODEL or {prefix}:static:FILE."
            )
        self.static = static
        self.card = derived_card(prefix, static.card)

    def refusal(self, words: Words) -> str | None:
        return self.static.refusal(words)

    def fetch(self) -> None:
        self.static.fetch()


class Decay0(_OverStatic):
    """Each word is the mean of its sentence's static vectors, with weight 1/2^d at distance d."""

    def __init__(self, static: Encoder) -> None:
        super().__init__("decay0", static)

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        mixed = []
        for vectors in self.static.encode(sentences):
            places = np.arange(vectors.shape[1])
            weights = 0.5 ** np.abs(places[:, None] - places)
            mixed.append((weights / weights.sum(axis=1, keepdims=True) @ vectors).astype("float32"))
        return mixed


class Proj0(_OverStatic):
    """Static vectors through a frozen, randomly initialised BiLSTM of 512 units a side.

    The vectors are first scaled to a root mean square of 1.
    """

    def __init__(self, static: Encoder) -> None:
        super().__init__("proj0", static)
        self.card = replace(self.card, width=_PROJ0_WIDTH)

    @cached_property
    def _lstm(self) -> torch.nn.LSTM:
        lstm = torch.nn.LSTM(self.static.card.width, _PROJ0_WIDTH // 2, bidirectional=True)
        # torch's own range, from a stream that NumPy promises never to change.
        stream = np.random.RandomState(0)
        bound = lstm.hidden_size**-0.5
        for weights in lstm.parameters():
            weights.data.copy_(torch.from_numpy(stream.uniform(-bound, bound, weights.shape)))
        return lstm

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        from torch.nn.utils.rnn import pack_sequence, unpack_sequence

        # At an embedding table's own small scale, the gates would hardly notice their input.
        inputs = [
            torch.nn.functional.rms_norm(torch.from_numpy(vectors[0]), vectors.shape[-1:])
            for vectors in self.static.encode(sentences)
        ]
        with torch.inference_mode():
            outputs, _ = self._lstm(pack_sequence(inputs, enforce_sorted=False))
            return [rows.numpy()[None] for rows in unpack_sequence(outputs)]
