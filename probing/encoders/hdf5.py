"""Vectors as Hewitt and Manning's code stores them: an HDF5 file for each split, in which the
dataset "0" is the first sentence's (layer, word or piece, hidden), and so on."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from probing.encoders.pieces import Pieces, cut_into_pieces
from probing.encoders.protocol import Words
from probing.errors import ProbingError
from probing.storage import absolute


def read_hdf5(
    paths: Sequence[str | Path], sentences: Sequence[Words], tokenizer: Any
) -> Callable[[int], np.ndarray]:
    """From a sentence's number to its vectors. With a tokenizer, the rows are its pieces."""
    datasets = [dataset for path in paths for dataset in _datasets(absolute(path))]
    if len(datasets) != len(sentences):
        raise ProbingError(
            f"The HDF5 files hold {len(datasets):,} sentences, and the corpus {len(sentences):,}. "
            "Give a file for each of its files, in the order train, dev, test."
        )
    # One way must fit every sentence: a count of pieces alone may agree by chance.
    misfits = []
    for cut in (_as_their_script, cut_into_pieces) if tokenizer else (_word_by_word,):
        cuts = [cut(tokenizer, words) for words in sentences]
        wrong = [n for n, each in enumerate(cuts) if datasets[n].shape[-2] != len(each.ids)]
        if not wrong:
            return lambda number: _pooled(datasets[number], cuts[number])
        misfits.append((len(wrong), wrong[0], len(cuts[wrong[0]].ids)))
    _, number, expected = min(misfits)
    dataset, unit = datasets[number], "pieces" if tokenizer else "words"
    raise ProbingError(
        f"Dataset {dataset.name[1:]} of {dataset.file.filename} has {dataset.shape[-2]} rows, and "
        f"its sentence has {expected} {unit}. Check the order of files and sentences. If the rows "
        "are word pieces, give the tokenizer that cut them."
    )


def _datasets(path: Path) -> list[Any]:
    try:
        import h5py
    except ImportError as error:
        raise ProbingError("HDF5 files need h5py. Install it: `pip install h5py`.") from error
    try:
        file = h5py.File(path, "r")
        datasets = [file.get(str(number)) for number in range(sum(map(str.isdigit, file)))]
    except OSError as error:
        fault = "is not a whole HDF5 file" if path.is_file() else "is not a file"
        raise ProbingError(f"{path} {fault}. Give the vectors as HDF5, or as arrays.") from error
    if not datasets or any(getattr(each, "ndim", 0) not in (2, 3) for each in datasets):
        raise ProbingError(
            f"{path} has another layout. Give it a dataset for each sentence, named 0, 1, 2 and so "
            "on, of the shape (layer, word, hidden)."
        )
    return datasets


def _word_by_word(tokenizer: None, words: Words) -> Pieces:
    return Pieces([0] * len(words), [[place] for place in range(len(words))])


def _as_their_script(tokenizer: Any, words: Words) -> Pieces:
    """Between [CLS] and [SEP]. It neither lowers a word's case nor splits its punctuation off."""
    cut = tokenizer.backend_tokenizer.model.tokenize
    ends = list(accumulate((sum(map(len, map(cut, w.split()))) or 1 for w in words), initial=1))
    return Pieces([0] * (ends[-1] + 1), [list(range(*span)) for span in pairwise(ends)])


def _pooled(dataset: Any, cut: Pieces) -> np.ndarray:
    try:
        rows = dataset.astype(np.float32)[()]
    except (OSError, TypeError) as error:
        raise ProbingError(
            f"Dataset {dataset.name[1:]} of {dataset.file.filename} cannot be read as numbers. "
            "Write the file again."
        ) from error
    return np.stack([rows[..., places, :].mean(axis=-2) for places in cut.of_word], axis=-2)
