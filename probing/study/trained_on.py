"""What a study did with a sentence: fitted its probes on it, held it out, or never met it."""

from enum import IntEnum
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from probing.storage import write_whole
from probing.study.samples import Sample
from probing.study.sentence_hashes import SentenceHashes, shipped_hashes
from probing.study.source import Corpus
from probing.study.store import Study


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
