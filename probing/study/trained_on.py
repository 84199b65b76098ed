"""What a study did with a sentence: fitted its probes on it, held it out, or never met it.

Sentences are recognised by their hashes, which needs neither their text nor a download.
`python -m tools.sentence_hashes` writes those of the named corpora again.
"""

import json
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from probing.corpus.amr.sentence import has_alignment
from probing.folders import ASSETS
from probing.limits import MAX_WORDS
from probing.storage import write_whole
from probing.study.samples import Sample
from probing.study.source import Corpus
from probing.study.store import Study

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


class Part(IntEnum):
    """A sentence that a corpus repeats counts as the first of these that it is."""

    TRAINING = 0
    DEV = 1
    TEST = 2
    UNUSED = 3  # in the train split, and not in the probe's sample
    OUTSIDE = 4  # not in the study's corpus
    UNKNOWN = 5


def parts_of_corpus(study: Study, hashes: SentenceHashes, sample: int) -> np.ndarray:
    """Return each place's `Part`, for a probe that was fitted on `sample` sentences.

    Those are the front of the train order, less the ones that the study had to skip.
    """
    splits = study.splits()
    usable = hashes.usable.copy()
    for skipped in study.manifest.get("skipped", ()):
        if skipped["file"] in hashes.file_names:
            in_file = hashes.files == hashes.file_names.index(skipped["file"])
            usable[in_file & (hashes.lines == skipped["line"])] = False
    parts = np.full(len(usable), Part.UNUSED, np.int8)
    parts[splits["dev"]] = Part.DEV
    parts[splits["test"]] = Part.TEST
    train = np.array(splits["train"])
    parts[train[usable[train]][:sample]] = Part.TRAINING
    return parts


def training_keys(study: Study, sample: int, at_hand: Corpus) -> np.ndarray | None:
    """Return the keys of the `sample` sentences that a probe trained on, or None if unknown."""
    hashes = shipped_hashes(study.corpus.fingerprint)
    if not hashes and at_hand.fingerprint == study.corpus.fingerprint:
        hashes = SentenceHashes.of(at_hand)
    stored = stored_training_keys(study.folder, sample)
    if stored is not None or not hashes:
        return stored
    return hashes.keys[parts_of_corpus(study, hashes, sample) == Part.TRAINING]


def keep_training_keys(folder: Path, corpus: Corpus, train: Sample) -> None:
    """Store the keys of the training sentences, except for a named corpus, whose hashes ship."""
    if not corpus.card().is_named:
        keys = [corpus.keys[place] for place in train.members]
        write_whole(_path(folder, len(train)), save({"keys": np.array(keys, np.uint64)}))


def stored_training_keys(folder: Path, sentences: int) -> np.ndarray | None:
    """Return the stored keys, or None if the study did not record them or the file is damaged."""
    try:
        keys = load_file(_path(folder, sentences))["keys"]
    except (OSError, SafetensorError, KeyError):
        return None
    return keys if keys.shape == (sentences,) and keys.all() else None


def _path(folder: Path, sentences: int) -> Path:
    return folder / "training" / f"{sentences}.safetensors"
