"""What every source of word vectors offers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from probing.encoders.names import full_name
from probing.encoders.reading import Reading
from probing.errors import ProbingError

Words = Sequence[str]
# The fits sum squares in float32, which reaches from 1e-38 to 1e38.
_MAGNITUDES = (1e-12, 1e12)


@dataclass(frozen=True)
class ModelCard:
    """Which vectors these are. Equal revisions give equal vectors."""

    name: str
    revision: str
    layers: int  # the embeddings, layer 0, included
    width: int

    @property
    def reading(self) -> Reading:
        return Reading.of(self.revision)


def spell_out(name: str, revision: str) -> str:
    """For a message that must tell two encoders apart."""
    reading = Reading.of(revision)
    notes = [f"revision {revision[:8]}", reading.describe()]
    notes += ["with a start token"] * bool(reading.lends_start)
    return f"{name} ({', '.join(filter(None, notes))})"


def derived_card(prefix: str, source: ModelCard) -> ModelCard:
    """The card of an encoder that is made from another. Their vectors must never be confused."""
    name = full_name(f"{prefix}:{source.name}")
    return replace(source, name=name, revision=f"{source.revision}+{prefix}")


def source_revision(revision: str) -> str:
    """The revision of the weights that a derived encoder was made from."""
    return revision.partition("+")[0]


class Encoder(Protocol):
    """One that can also predict words has a method `predictor`: see `loading.predictor_of`."""

    card: ModelCard

    def refusal(self, words: Words) -> str | None:
        """Why this sentence cannot be encoded, found without running the model; else None."""

    def fetch(self) -> None:
        """Download whatever `encode` will need, unless it is on this machine."""

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        """For each sentence, float32 (layer, word, hidden)."""


def check_magnitude(largest: float, source: str) -> None:
    """Refuse vectors that a fit would silently read as all zeros."""
    if largest and not _MAGNITUDES[0] <= largest <= _MAGNITUDES[1]:
        raise ProbingError(
            f"The largest value of {source} is {largest:.0e}, which is too "
            f"{'large' if largest > 1 else 'small'} to compute with. Multiply the vectors by one "
            "number that brings them near 1."
        )


def unknown_share(encoder: Encoder, sentences: Sequence[Words]) -> float | None:
    """The share of words that a table of static vectors lacks. None for other encoders."""
    known = getattr(getattr(encoder, "static", encoder), "known", None)
    if known is None:
        return None
    return 1 - float(np.mean([word for words in sentences if words for word in known(words)]))
