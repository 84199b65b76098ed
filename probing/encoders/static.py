"""One vector for each word, whatever its sentence: GloVe, word2vec, fastText, spaCy's tables.

A word is looked up as written, then in lower case. An unknown word is zeros, unless the table can
build it from character n-grams, as fastText's can. Pickled tables are never opened.
"""

import hashlib
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import open as open_unzipped

from probing.encoders.names import GENSIM_DATA_NAME
from probing.encoders.protocol import ModelCard, Words
from probing.errors import ProbingError, shorten
from probing.storage import file_sha256

_FASTTEXT_MARK = (793712314).to_bytes(4, "little")
_PICKLE_MARK = b"\x80"
_COUNT_AND_WIDTH = re.compile(rb"\s*\d+ \d+\s*")
_NUMBERS = re.compile(rb"[-+.\deE\s]+")


class WordTable:
    def __init__(self, name: str, revision: str, table: KeyedVectors) -> None:
        self.table = table
        self.card = ModelCard(name, revision[:20], 1, table.vector_size)

    def refusal(self, words: Words) -> str | None:
        return None

    def fetch(self) -> None:
        pass

    def known(self, words: Words) -> list[bool]:
        return [self._spelling(word) in self.table.key_to_index for word in words]

    def readable(self, words: Words) -> list[bool]:
        """For each word, whether it has a vector. fastText builds one for a word that it lacks."""
        return [self._spelling(word) in self.table for word in words]

    def encode(self, sentences: Sequence[Words]) -> list[np.ndarray]:
        return [np.array([[*map(self._vector, words)]], np.float32) for words in sentences]

    def _spelling(self, word: str) -> str:
        listed = self.table.key_to_index
        return word.lower() if word not in listed and word.lower() in listed else word

    def _vector(self, word: str) -> np.ndarray:
        word = self._spelling(word)
        return self.table[word] if word in self.table else np.zeros(self.card.width)


def gensim_vectors(name_or_file: str) -> WordTable:
    path = Path(name_or_file)
    if not path.is_absolute() and GENSIM_DATA_NAME.fullmatch(name_or_file):
        path = _download(name_or_file)
    try:
        table = _read_table(path)
    except (OSError, ValueError, EOFError, AssertionError) as error:
        raise ProbingError(
            f"Cannot read word vectors from {shorten(str(path), 200)} ({str(error)[:200]}). Give a "
            "GloVe, word2vec or fastText file, or a gensim-data name such as "
            "glove-wiki-gigaword-300."
        ) from error
    return WordTable(f"static:{name_or_file}", file_sha256(path), table)


def spacy_vectors(pipeline: str) -> WordTable:
    import spacy

    try:
        vocabulary = spacy.load(pipeline).vocab
    except (OSError, ValueError, ImportError) as error:
        raise ProbingError(
            f"Cannot load the spaCy pipeline {shorten(pipeline, 200)}. "
            "Install it, or give its folder."
        ) from error
    vectors = vocabulary.vectors
    if not vectors.key2row:
        raise ProbingError(
            f"The spaCy pipeline {pipeline} has no table of word vectors. Choose one that has, "
            "such as en_core_web_lg."
        )
    table = KeyedVectors(vectors.shape[1])
    table.vectors = np.asarray(vectors.data)
    table.key_to_index = {vocabulary.strings[key]: row for key, row in vectors.key2row.items()}
    return WordTable(f"spacy:{pipeline}", hashlib.sha256(table.vectors.data).hexdigest(), table)


def _download(name: str) -> Path:
    import gensim.downloader

    try:
        # Asking for the path alone keeps gensim from running the loader that it downloads.
        with redirect_stdout(sys.stderr):
            return Path(gensim.downloader.load(name, return_path=True))
    except Exception as error:  # gensim raises bare Exceptions too
        raise ProbingError(
            f"gensim-data did not give {name}: check the name and the network, or download the "
            "vectors yourself and give static:FILE."
        ) from error


def _read_table(path: Path) -> KeyedVectors:
    with open_unzipped(path, "rb") as file:
        first, second = file.readline(1_000_000), file.readline(1_000_000)
    if first.startswith(_PICKLE_MARK):
        raise ValueError("it is a pickle, which can run code; export it with save_word2vec_format")
    if first.startswith(_FASTTEXT_MARK):
        from gensim.models.fasttext import load_facebook_vectors

        return load_facebook_vectors(str(path))
    counted = bool(_COUNT_AND_WIDTH.fullmatch(first.removeprefix(b"\xef\xbb\xbf")))
    if counted and not _NUMBERS.fullmatch(second.partition(b" ")[2]):
        return KeyedVectors.load_word2vec_format(path, binary=True, unicode_errors="replace")
    return _read_text_table(path, counted)


def _read_text_table(path: Path, counted: bool) -> KeyedVectors:
    """Read a table in text form. `counted` says that its first line gives its count and width.

    gensim's own reader fails on words with spaces, which Stanford's largest file has.
    """
    rows: dict[str, np.ndarray] = {}
    width = promised = found = 0
    with open_unzipped(path, "rb") as file:
        for number, raw in enumerate(file, start=1):
            line = raw.decode("utf-8-sig", "replace").rstrip(" \r\n")
            if counted and number == 1:
                promised, width = map(int, line.split())
            elif line:
                width = width or line.count(" ")
                word, *values = line.rsplit(" ", width)
                has_full_width = width > 0 and len(values) == width
                if not has_full_width or not _NUMBERS.fullmatch(" ".join(values).encode()):
                    raise ValueError(f"line {number} is not a word and {width or 'its'} numbers")
                rows.setdefault(word, np.array(values, dtype=np.float32))
                found += 1
    if found < max(promised, 1):
        raise ValueError(f"it ends after {found:,} words")
    table = KeyedVectors(width)
    table.add_vectors(list(rows), np.stack(list(rows.values())))
    return table
