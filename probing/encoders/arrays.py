"""The user's own vectors, for models outside transformers."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from probing.encoders.protocol import ModelCard, Words, check_magnitude
from probing.errors import ProbingError

NAME_PREFIX = "vectors:"


class ArrayEncoder:
    """Knows the given sentences and no others. Its revision is a digest of their vectors."""

    def __init__(self, name: str, sentences: Sequence[Words], vectors: Sequence[ArrayLike]) -> None:
        if len(vectors) != len(sentences) or not len(sentences):
            raise ProbingError(
                f"There are {len(vectors):,} arrays for {len(sentences):,} sentences. Give one for "
                "each sentence of read_corpus(...), in its order."
            )
        self._vectors: dict[tuple[str, ...], np.ndarray] = {}
        content, shape = hashlib.sha256(), None
        for number, (words, given) in enumerate(zip(sentences, vectors, strict=True)):
            array = _checked(number, words, given)
            shape = shape or (array.shape[0], array.shape[2])
            if (array.shape[0], array.shape[2]) != shape:
                raise ProbingError(
                    f"Array {number} has {array.shape[0]} layers of width {array.shape[2]}, and "
                    f"the first has {shape[0]} of width {shape[1]}. Give every sentence the same."
                )
            first = self._vectors.setdefault(tuple(words), array)
            if np.linalg.norm(first - array) > 0.02 * np.linalg.norm(first):
                raise ProbingError(
                    f"Sentence {number} repeats an earlier one with other vectors, and vectors are "
                    "kept by text. Turn off dropout and outside context, or drop the repeat."
                )
            content.update(repr(tuple(words)).encode() + array.tobytes())
        self.card = ModelCard(
            NAME_PREFIX + name, content.hexdigest()[:20], len(array), array.shape[2]
        )

    def refusal(self, words: Words) -> str | None:
        return None if tuple(words) in self._vectors else "no vectors were given for it."

    def fetch(self) -> None:
        pass

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        return [self._vectors[tuple(words)] for words in sentences]


def _checked(number: int, words: Words, given: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(given, dtype=np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ProbingError(f"Array {number} is not an array of numbers: {error}") from error
    if (
        array.ndim not in (2, 3)
        or array.shape[-2] != len(words)
        or 0 in (len(array), array.shape[-1])
    ):
        raise ProbingError(
            f"Array {number} has the shape {array.shape}, and its sentence has {len(words)} words. "
            "Give (word, hidden) or (layer, word, hidden), with word pieces already pooled."
        )
    if not np.isfinite(array).all():
        raise ProbingError(
            f"Array {number} holds NaN or infinite values. Check the model's output."
        )
    array = array if array.ndim == 3 else array[None]
    for layer, largest in enumerate(np.abs(array).max(axis=(1, 2), initial=0).tolist()):
        check_magnitude(largest, f"array {number} at layer {layer}")
    return array
