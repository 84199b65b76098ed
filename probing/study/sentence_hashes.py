"""A corpus's sentences without their text, so that they can be recognised with no download.

`python -m tools.sentence_hashes` writes those of the named corpora again.
"""

import json
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from probing.corpus.amr.sentence import has_alignment
from probing.folders import ASSETS
from probing.limits import MAX_WORDS
from probing.study.source import Corpus

SHIPPED = ASSETS / "sentence-hashes"
ARRAYS = ("keys", "files", "lines", "usable")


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
                keys, files, lines, usable = map(stored.get_tensor, ARRAYS)
                whole = SentenceHashes(keys, files, lines, usable, tuple(about["files"]))
                return whole.of_file(parts.index(fingerprint)) if fingerprint in parts else whole
    return None
