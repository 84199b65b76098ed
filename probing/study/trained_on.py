"""Hashes of the sentences that a study's probes were fitted on, to know them in another corpus."""

import hashlib
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from probing.corpus.named import NAMED_CORPORA
from probing.storage import write_whole
from probing.study.samples import Sample
from probing.study.source import Corpus

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def fold(text: str) -> str:
    """The same for text that differs only in case, in its quotes or in its Unicode form."""
    return unicodedata.normalize("NFC", text.casefold()).translate(_STRAIGHT_QUOTES)


def sentence_key(words: Iterable[str]) -> int:
    """A 64-bit hash that ignores how the sentence was split into words."""
    letters = "".join(fold("".join(words)).split()).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(letters, digest_size=8).digest())


def keep_training_keys(folder: Path, corpus: Corpus, train: Sample) -> None:
    """Not for a named corpus, whose hashes ship."""
    named = NAMED_CORPORA.get(corpus.name)
    if not named or {file.sha256 for file in named.files} != set(corpus.checksums.values()):
        keys = [sentence_key(corpus.graphs[place].words) for place in train.members]
        write_whole(_path(folder, len(train)), save({"keys": np.array(keys, np.uint64)}))


def stored_training_keys(folder: Path, sentences: int) -> np.ndarray | None:
    """None if the study did not record them, or the file is damaged."""
    try:
        keys = load_file(_path(folder, sentences))["keys"]
    except (OSError, SafetensorError, KeyError):
        return None
    return keys if keys.shape == (sentences,) and keys.all() else None


def _path(folder: Path, sentences: int) -> Path:
    return folder / "training" / f"{sentences}.safetensors"
