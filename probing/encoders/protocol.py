"""What every source of word vectors offers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from probing.encoders.names import full_name
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError

Words = Sequence[str]
# The fits sum squares in float32, which reaches from 1e-38 to 1e38.
_MAGNITUDES = (1e-12, 1e12)
# Marks in a revision, for a model that must be run without padding or have its layers renumbered,
# and for given vectors that begin at layer 1.
UNPADDED = "unpadded"
REALIGNED = "realigned"
FROM_LAYER_1 = "from-layer-1"


@dataclass(frozen=True)
class ModelCard:
    """Which vectors these are. Equal revisions give equal vectors."""

    name: str
    revision: str
    layers: int  # the embeddings, layer 0, included
    width: int

    @property
    def reading(self) -> ReadingOptions:
        return ReadingOptions.of(self.revision)

    @property
    def first_layer(self) -> int:
        """The lowest layer that is read: 1 for given vectors that lack embeddings, else 0."""
        return 1 if FROM_LAYER_1 in self.revision.split("+") else 0


def check_was_read_rightly(studied: ModelCard, loaded: ModelCard) -> None:
    """Refuse a study whose vectors came from these weights without the care that they need."""
    faults = {UNPADDED: "padding changed its vectors", REALIGNED: "its layers were off by one"}
    before, now = studied.revision.split("+"), loaded.revision.split("+")
    found = [fault for mark, fault in faults.items() if mark in now and mark not in before]
    if found and before == [part for part in now if part not in faults]:
        raise ProbingError(
            f"This study misread {studied.name}: {' and '.join(found)}, so its probes and scores "
            "are wrong. Run a new study in another folder."
        )


def spell_out(name: str, revision: str) -> str:
    """Name an encoder with its revision and reading, for a message that must tell two apart."""
    reading = ReadingOptions.of(revision)
    notes = [f"revision {revision[:8]}", reading.describe()]
    if reading.lends_start:
        notes.append("with a start token")
    notes += [mark for mark in revision.split("+") if mark in (UNPADDED, REALIGNED, FROM_LAYER_1)]
    return f"{name} ({', '.join(filter(None, notes))})"


def derived_card(prefix: str, source: ModelCard) -> ModelCard:
    """The card of an encoder that is made from another. Their vectors must never be confused."""
    name = full_name(f"{prefix}:{source.name}")
    return replace(source, name=name, revision=f"{source.revision}+{prefix}")


def source_revision(revision: str) -> str:
    """The revision of the weights that a derived encoder was made from."""
    return revision.partition("+")[0]


class Encoder(Protocol):
    """A source of word vectors.

    One that can also predict words has a method `predictor`: see `loading.predictor_of`.
    """

    card: ModelCard

    def refusal(self, words: Words) -> str | None:
        """Say why this sentence cannot be encoded, or return None. The model is not run."""

    def fetch(self) -> None:
        """Download whatever `encode` will need, unless it is on this machine."""

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        """Return each sentence's vectors as a float32 array of (layer, word, hidden)."""


def check_magnitude(largest: float, source: str) -> None:
    """Refuse vectors that a fit would silently read as all zeros."""
    if largest and not _MAGNITUDES[0] <= largest <= _MAGNITUDES[1]:
        raise ProbingError(
            f"The largest value of {source} is {largest:.0e}, which is too "
            f"{'large' if largest > 1 else 'small'} to compute with. Multiply the vectors by one "
            "number that brings them near 1."
        )


def unknown_share(encoder: Encoder, sentences: Sequence[Words]) -> float | None:
    """Return the share of words that a static table lacks, or None for other encoders."""
    known = getattr(getattr(encoder, "static", encoder), "known", None)
    if known is None:
        return None
    verdicts = [is_known for words in sentences if words for is_known in known(words)]
    return 1 - float(np.mean(verdicts))
