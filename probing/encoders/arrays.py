"""The user's own vectors, for models outside transformers."""

import hashlib
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from probing.encoders.hdf5 import lacks_embeddings, read_hdf5
from probing.encoders.hdf5_order import Origin
from probing.encoders.names import GIVEN
from probing.encoders.protocol import (
    FROM_LAYER_1,
    ModelCard,
    Words,
    check_magnitude,
    source_revision,
)
from probing.errors import ProbingError
from probing.folders import cache_folder
from probing.storage import cannot_write

# An array or a tensor for each sentence, or HDF5 files of them.
Vectors = Iterable[Any] | Path


class ArrayEncoder:
    """Knows the given sentences and no others. Its revision is a digest of their vectors.

    It holds none of them: each is read again, from where it was given or from a temporary file.
    `first_layer` numbers their first layer: 1 if they lack the embeddings. If it is None, they are
    numbered as in `studied`, when that is a study of them, and else as an HDF5 file's shape shows.
    """

    def __init__(
        self,
        name: str,
        sentences: Sequence[Words],
        vectors: Vectors,
        tokenizer: Any = None,
        *,
        origins: Sequence[Origin] = (),
        first_layer: int | None = None,
        studied: ModelCard | None = None,
    ) -> None:
        paths = _hdf5_paths(vectors)
        if paths:
            count = len(sentences)
            self._given = read_hdf5(paths, sentences, tokenizer, origins)
        else:
            count, self._given = _by_number(vectors, sentences, tokenizer)
        if count != len(sentences) or not count:
            how_many = "more" if count > len(sentences) else f"{count:,}"
            raise ProbingError(
                f"There are {how_many} arrays for "
                f"{len(sentences):,} sentences. Give one for each sentence of read_corpus(...), in "
                "its order."
            )
        self._numbers: dict[tuple[str, ...], int] = {}
        content = hashlib.sha256()
        shape = None
        for number, words in enumerate(map(tuple, sentences)):
            array = _checked(number, words, self._given(number))
            shape = shape or (array.shape[0], array.shape[2])
            if (array.shape[0], array.shape[2]) != shape:
                raise ProbingError(
                    f"Array {number} has {array.shape[0]} layers of width {array.shape[2]}, and "
                    f"the first has {shape[0]} of width {shape[1]}. Give every sentence the same."
                )
            if self._numbers.setdefault(words, number) != number:
                first = self._array(words)
                if np.linalg.norm(first - array) > 0.02 * np.linalg.norm(first):
                    raise ProbingError(
                        f"Sentence {number} repeats an earlier one with other vectors, and vectors "
                        "are kept by text. Turn off dropout and outside context, or drop it."
                    )
            content.update(repr(words).encode() + array.tobytes())
        revision = content.hexdigest()[:20]
        layers, _, width = array.shape
        if first_layer is None and studied and source_revision(studied.revision) == revision:
            first_layer = studied.first_layer
        elif first_layer is None:
            first_layer = 1 if paths and lacks_embeddings(layers, width, tokenizer) else 0
        if first_layer:
            revision = f"{revision}+{FROM_LAYER_1}"
            layers += 1
        self.card = ModelCard(f"{GIVEN}:{name}", revision, layers, width)

    def refusal(self, words: Words) -> str | None:
        return None if tuple(words) in self._numbers else "no vectors were given for it."

    def fetch(self) -> None:
        pass

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        arrays = [self._array(words) for words in sentences]
        if self.card.first_layer:  # zeros hold the place of layer 0
            return [np.concatenate([np.zeros_like(array[:1]), array]) for array in arrays]
        return arrays

    def _array(self, words: Words) -> np.ndarray:
        number = self._numbers[tuple(words)]
        return _checked(number, words, self._given(number))


def _hdf5_paths(vectors: Vectors) -> list[str | Path]:
    """Return the paths of the HDF5 files, or an empty list if the vectors are given as arrays."""
    if isinstance(vectors, str | Path):
        return [vectors]
    if isinstance(vectors, list | tuple) and all(isinstance(each, str | Path) for each in vectors):
        return list(vectors)
    return []


def _by_number(
    given: Any, sentences: Sequence[Words], tokenizer: Any
) -> tuple[int, Callable[[int], Any]]:
    """Return how many arrays were given, and a function that gives one by its number."""
    if tokenizer is not None:
        raise ProbingError(
            "Beside vectors, a tokenizer only pools the pieces of an HDF5 file. Leave it out, and "
            "give one vector a word."
        )
    if isinstance(given, Mapping | bytes | set) or not isinstance(given, Iterable):
        raise ProbingError(
            f"The vectors cannot be of type {type(given).__name__}. Give a list or a generator of "
            "arrays, one for each sentence, or the path of an HDF5 file."
        )
    if isinstance(given, Sequence) or getattr(given, "ndim", 0) > 0:
        return len(given), given.__getitem__  # type: ignore[arg-type, index]
    return _spooled(islice(given, len(sentences) + 1))


def _spooled(arrays: Iterator[Any]) -> tuple[int, Callable[[int], Any]]:
    """Write the arrays to a temporary file, and return their count and a reader of them.

    A generator can be read only once, and may yield more than memory holds.
    """
    starts = []
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (it lasts as long as `read`)
    except OSError as error:
        raise cannot_write(folder, error) from error
    for number, given in enumerate(arrays):
        starts.append(file.tell())
        try:
            np.save(file, _as_array(number, given))
        except OSError as error:
            raise cannot_write(folder, error) from error

    def read(number: int) -> np.ndarray:
        file.seek(starts[number])
        return np.load(file)

    weakref.finalize(read, file.close)
    return len(starts), read


def _as_array(number: int, given: Any) -> np.ndarray:
    try:
        if isinstance(given, list | tuple) and given and hasattr(given[0], "detach"):
            given = [_as_array(number, layer) for layer in given]
        if hasattr(given, "detach"):  # torch's, perhaps on a GPU or in a type that NumPy lacks
            given = given.detach().cpu().float()
        return np.asarray(given, dtype=np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ProbingError(f"Array {number} is not an array of numbers: {error}") from error


def _checked(number: int, words: Words, given: Any) -> np.ndarray:
    array = _as_array(number, given)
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
