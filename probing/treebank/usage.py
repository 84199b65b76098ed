"""Which of a bank's sentences are a study's own, and what the study did with each."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from probing.study.source import split_of_file
from probing.study.store import Study
from probing.study.trained_on import (
    Part,
    SentenceHashes,
    parts_of_corpus,
    shipped_hashes,
    stored_training_keys,
)
from probing.treebank.bank import Bank

PART_NAMES = {
    Part.TRAINING: "Training",
    Part.DEV: "Dev",
    Part.TEST: "Test",
    Part.UNUSED: "Unused",
    Part.OUTSIDE: "New",
    Part.UNKNOWN: "Unknown",
}


class Usage(NamedTuple):
    """What a study did with a bank's sentences. Each array has one entry for each sentence."""

    parts: np.ndarray  # of `Part`
    seen: np.ndarray  # the probe was fitted on these words, here or in a copy of the sentence

    def parts_for_scores(self) -> np.ndarray:
        """A copy of a training sentence counts with those, in whatever split it stands."""
        return np.where(self.seen, Part.TRAINING, self.parts)


def places_in(study: Study, bank: Bank) -> np.ndarray | None:
    """Return each sentence's place in the study's corpus.

    The result is None unless the bank is that corpus, or files of it.
    """
    if bank.fingerprint == study.corpus.fingerprint:
        return np.arange(len(bank))
    label_of = {checksum: label for label, checksum in study.corpus.checksums.items()}
    places: list[int] = []
    for number, name in enumerate(bank.hashes.file_names):
        label = label_of.get(bank.checksums[name])
        of_file = _places_of_file(study, label) if label else []
        if len(of_file) != (bank.hashes.files == number).sum():
            return None
        places += of_file
    return np.array(places)


def usage_in(bank: Bank, study: Study, sample: int) -> Usage:
    """Return how the study's probe that was fitted on `sample` sentences used the bank."""
    places = places_in(study, bank)
    hashes = shipped_hashes(study.corpus.fingerprint)
    if not hashes and places is not None:
        hashes = _partial_hashes(bank, study, places)
    trained = stored_training_keys(study.folder, sample)
    seen = np.zeros(len(bank), bool) if trained is None else np.isin(bank.hashes.keys, trained)
    if not hashes:
        rest = Part.UNKNOWN if trained is None else Part.OUTSIDE
        return Usage(np.where(seen, Part.TRAINING, rest).astype(np.int8), seen)
    of_corpus = parts_of_corpus(study, hashes, sample)
    by_words = np.full(len(bank), Part.OUTSIDE, np.int8)
    for part in (Part.UNUSED, Part.TEST, Part.DEV, Part.TRAINING):
        by_words[np.isin(bank.hashes.keys, hashes.keys[of_corpus == part])] = part
    seen |= by_words == Part.TRAINING
    return Usage(by_words if places is None else of_corpus[places], seen)


def _places_of_file(study: Study, label: str) -> list[int]:
    """Return the places in the study's corpus of the sentences of the file `label`.

    The caller checks their number, because a split may have more files than this one.
    """
    hashes = shipped_hashes(study.corpus.fingerprint)
    if hashes:
        numbers = [number for number, name in enumerate(hashes.file_names) if name == label]
        if numbers:
            return np.flatnonzero(hashes.files == numbers[0]).tolist()
    if len(study.corpus.checksums) == 1:
        return list(range(study.corpus.sentences))
    splits = study.splits()
    own = split_of_file(Path(label))
    # A split that had no file was taken from the training file.
    filed = {split_of_file(Path(other)) for other in study.corpus.checksums}
    names = [name for name in splits if name == own or (own == "train" and name not in filed)]
    return sorted(place for name in names for place in splits[name])


def _partial_hashes(bank: Bank, study: Study, places: np.ndarray) -> SentenceHashes:
    """Return the hashes of the study's corpus, as far as the bank shows it."""

    def spread(values: np.ndarray, elsewhere: int) -> np.ndarray:
        whole = np.full(study.corpus.sentences, elsewhere, values.dtype)
        whole[places] = values
        return whole

    own = bank.hashes
    labels = study.corpus.checksums
    label_of = {checksum: label for label, checksum in labels.items()}
    # A corpus of one file is known by its content too, so its checksum may differ.
    names = tuple(
        label_of.get(bank.checksums[name], next(iter(labels), name)) for name in own.file_names
    )
    return SentenceHashes(
        spread(own.keys, 0),
        spread(own.files, -1),
        spread(own.lines, 0),
        spread(own.usable, True),
        names,
    )
