"""A corpus's sentences without their text, so that they can be recognised with no download.

`python -m probing.study.sentence_hashes` writes those of the named corpora again.
"""

import json
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from probing.corpus.amr.sentence import has_alignment
from probing.corpus.named import LISTED_CORPORA, parts_of
from probing.errors import ProbingError
from probing.folders import ASSETS
from probing.limits import MAX_WORDS
from probing.storage import write_whole
from probing.study.source import Corpus, load_corpus

SHIPPED = ASSETS / "sentence-hashes"
_ARRAYS = ("keys", "files", "lines", "usable")


class SentenceHashes(NamedTuple):
    """Each array has one value for each place in a corpus."""

    keys: np.ndarray  # see `probing.corpus.copies.sentence_key`
    files: np.ndarray  # indices into `file_names`
    lines: np.ndarray
    usable: np.ndarray  # false where no model could be probed on it
    file_names: tuple[str, ...]

    @classmethod
    def of(cls, corpus: Corpus) -> "SentenceHashes":
        names = tuple(dict.fromkeys(corpus.files))
        graphs = corpus.graphs
        return cls(
            np.array(corpus.keys, np.uint64),
            np.array([names.index(name) for name in corpus.files], np.int16),
            np.array([graph.line for graph in graphs], np.int32),
            np.array(
                [0 < len(graph.words) <= MAX_WORDS and has_alignment(graph) for graph in graphs]
            ),
            names,
        )

    def of_file(self, number: int) -> "SentenceHashes":
        own = self.files == number
        return SentenceHashes(
            self.keys[own],
            self.files[own] - number,
            self.lines[own],
            self.usable[own],
            (self.file_names[number],),
        )


@lru_cache(maxsize=32)
def shipped_hashes(fingerprint: str) -> SentenceHashes | None:
    for path in SHIPPED.glob("*.safetensors"):
        with safe_open(path, "np") as stored:
            about = json.loads(stored.metadata()["roster"])
            parts = about.get("parts", [])  # one for each file
            if fingerprint in (about["fingerprint"], *parts):
                keys, files, lines, usable = map(stored.get_tensor, _ARRAYS)
                whole = SentenceHashes(keys, files, lines, usable, tuple(about["files"]))
                return whole.of_file(parts.index(fingerprint)) if fingerprint in parts else whole
    return None


def write_shipped(name: str) -> Path:
    corpus = load_corpus(name)
    hashes = SentenceHashes.of(corpus)
    path = SHIPPED / f"{name}.safetensors"
    about = {"version": 1, "fingerprint": corpus.fingerprint, "files": hashes.file_names}
    parts = parts_of(name).values()
    if parts:
        about["parts"] = [load_corpus(part).fingerprint for part in parts]
    arrays = {field: getattr(hashes, field) for field in _ARRAYS}
    write_whole(path, save(arrays, {"roster": json.dumps(about)}))
    return path


if __name__ == "__main__":
    try:
        print(*map(write_shipped, LISTED_CORPORA), sep="\n")
    except ProbingError as error:
        sys.exit(str(error))
