"""Vectors as Hewitt and Manning's code stores them: an HDF5 file for each split, in which the
dataset "0" is the first sentence's (layer, word or piece, hidden), and so on. AllenNLP adds
`sentence_to_index`, a JSON object from each sentence's text to the name of its dataset."""

import json
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from probing.encoders.checkpoint import find_checkpoint
from probing.encoders.hdf5_order import WAY_OUT, Origin, VectorFile, possible_orders
from probing.encoders.pieces import Pieces, cut_into_pieces
from probing.encoders.protocol import Words
from probing.errors import ProbingError
from probing.storage import absolute

_INDEX = "sentence_to_index"
_BLOCKS_OF_BERT = (12, 24)


def read_hdf5(
    paths: Sequence[str | Path],
    sentences: Sequence[Words],
    tokenizer: Any,
    origins: Sequence[Origin] = (),
) -> Callable[[int], np.ndarray]:
    """Return a function that gives a sentence's vectors by its number.

    With a tokenizer, the files' rows are its pieces, which are pooled into words.
    """
    files = [_opened(absolute(path)) for path in paths]
    orders = possible_orders(files, sentences, origins or [Origin()] * len(sentences))
    # One way must fit every sentence: a count of pieces alone may agree by chance.
    misfits = []
    ways_to_cut = (_as_their_script, cut_into_pieces) if tokenizer else (_word_by_word,)
    for cut in ways_to_cut:
        cuts = [cut(tokenizer, words) for words in sentences]
        fitting = []
        for order in orders:
            pairs = [(dataset, len(each.ids)) for dataset, each in zip(order, cuts, strict=True)]
            wrong = [(dataset, rows) for dataset, rows in pairs if dataset.shape[-2] != rows]
            if wrong:
                misfits.append(wrong)
            else:
                fitting.append(order)
        if len(fitting) > 1:
            raise ProbingError(
                "The HDF5 files fit the sentences in more than one order, since their lengths are "
                f"alike. Give the corpus by its name or folder, if it has splits. {WAY_OUT}"
            )
        if fitting:
            return lambda number: _pooled(fitting[0][number], cuts[number])
    dataset, expected = min(misfits, key=len)[0]
    unit = "pieces" if tokenizer else "words"
    raise ProbingError(
        f"Dataset {dataset.name[1:]} of {dataset.file.filename} has {dataset.shape[-2]} rows, and "
        f"its sentence has {expected} {unit}. Check the names of the files and the order of their "
        "sentences. If the rows are word pieces, give the tokenizer that cut them."
    )


def lacks_embeddings(layers: int, width: int, tokenizer: Any) -> bool:
    """Whether a file holds one layer for each block of its model, as Hewitt's files of BERT do."""
    if layers in _BLOCKS_OF_BERT:
        return True
    if tokenizer is None or layers == 1:
        return False
    try:
        config = find_checkpoint(tokenizer.name_or_path).load_config()
    except ProbingError:  # the tokenizer was saved apart from any model
        return False
    shape = getattr(config, "num_hidden_layers", None), getattr(config, "hidden_size", None)
    return shape == (layers, width)


def _opened(path: Path) -> VectorFile:
    try:
        import h5py
    except ImportError as error:
        raise ProbingError("HDF5 files need h5py. Install it: `pip install h5py`.") from error
    try:
        file = h5py.File(path, "r")
        names = sorted(filter(str.isdecimal, file), key=int)
        datasets = [file.get(name) for name in names]
        texts = _texts(file[_INDEX], names, path) if _INDEX in file else {}
    except OSError as error:
        fault = "is not a whole HDF5 file" if path.is_file() else "is not a file"
        raise ProbingError(f"{path} {fault}. Give the vectors as HDF5, or as arrays.") from error
    is_numbered = texts or names == list(map(str, range(len(names))))
    are_vectors = all(getattr(each, "ndim", 0) in (2, 3) for each in datasets)
    if not (datasets and is_numbered and are_vectors):
        raise ProbingError(
            f"{path} has another layout. Give it a dataset for each sentence, named 0, 1, 2 and so "
            "on, of the shape (layer, word, hidden)."
        )
    return VectorFile(path, datasets, texts)


def _texts(index: Any, names: Sequence[str], path: Path) -> dict[int, str]:
    """The text of each dataset that the index lists, by its place among `names`."""
    places = {name: place for place, name in enumerate(names)}
    fault = ProbingError(
        f"The {_INDEX} of {path} cannot be read. It must be one JSON object, which gives each "
        "sentence's text the number of a dataset of its own."
    )
    try:
        listed = json.loads(np.asarray(index[()]).item())
        texts = {places[str(name)]: text for text, name in listed.items()}
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise fault from error
    if len(texts) < len(listed):
        raise fault
    return texts


def _word_by_word(tokenizer: None, words: Words) -> Pieces:
    return Pieces([0] * len(words), [[place] for place in range(len(words))])


def _as_their_script(tokenizer: Any, words: Words) -> Pieces:
    """Cut the words as Hewitt and Manning's script does, between [CLS] and [SEP].

    That script neither lowers a word's case nor splits its punctuation off.
    """
    cut = tokenizer.backend_tokenizer.model.tokenize
    piece_counts = [sum(len(cut(part)) for part in word.split()) or 1 for word in words]
    ends = list(accumulate(piece_counts, initial=1))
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
