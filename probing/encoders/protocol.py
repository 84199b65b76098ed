"""What every source of word vectors offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

Words = Sequence[str]


@dataclass(frozen=True)
class ModelCard:
    """Which vectors these are. Equal revisions give equal vectors."""

    name: str
    revision: str
    layers: int  # the embeddings, layer 0, included
    width: int


class Encoder(Protocol):
    card: ModelCard

    def refusal(self, words: Words) -> str | None:
        """Why this sentence cannot be encoded, found without running the model; else None."""

    def fetch(self) -> None:
        """Download whatever `encode` will need, unless it is on this machine."""

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        """For each sentence, float32 (layer, word, hidden)."""
