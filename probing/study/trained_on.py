"""Hashes of the sentences that a study's probes were fitted on, to know them in another corpus."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from probing.storage import write_whole
from probing.study.samples import Sample
from probing.study.source import Corpus


def keep_training_keys(folder: Path, corpus: Corpus, train: Sample) -> None:
    """Not for a named corpus, whose hashes ship."""
    if not corpus.card().is_named:
        keys = [corpus.keys[place] for place in train.members]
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
