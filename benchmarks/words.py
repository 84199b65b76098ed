"""A probe of parts of speech beside scikit-learn's logistic regression, on the same vectors."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Line, one_thread, speed_up
from probing.corpus.properties import labels_of
from probing.encoders.cache import VectorCache
from probing.encoders.loading import load_encoder
from probing.encoders.names import DEFAULT_MODEL
from probing.folders import cache_folder
from probing.structural.word_fit import LabelledWords, StandardVectors
from probing.structural.words import WORDS, read_labels
from probing.study.samples import Sampler
from probing.study.source import load_corpus

_LAYER = 7
_SENTENCES = 2000
# Our NumPy and SciPy serve both.
_SCIKIT_LEARN = ("scikit-learn==1.9.1", "joblib==1.6.0", "threadpoolctl==3.8.0", "narwhals==2.31.0")
# Its defaults overfit these vectors, so it is also given a stronger penalty.
_SETTINGS = {"its defaults": {}, "C=0.01": {"C": 0.01}}


def _scikit_learn_libraries() -> Path:
    folder = cache_folder() / "scikit-learn"
    if not (folder / "sklearn").exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(folder)]
        subprocess.run([*install, "--no-deps", *_SCIKIT_LEARN], check=True)
    return folder


def _with_scikit_learn(arrays: dict[str, np.ndarray]) -> list[tuple[float, float]]:
    """Return the seconds and the accuracy under each of the settings."""
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "arrays.npz")
        np.savez(file, allow_pickle=False, **arrays)
        settings = json.dumps(list(_SETTINGS.values()))
        done = subprocess.run(
            [sys.executable, "-m", "benchmarks.with_scikit_learn", str(file), settings],
            env=os.environ | threads | {"PYTHONPATH": str(_scikit_learn_libraries())},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
    return [json.loads(line) for line in done.stdout.splitlines()]


def word_probe() -> Iterator[Line]:
    encoder, corpus = load_encoder(DEFAULT_MODEL), load_corpus("ud-ewt")
    cache = VectorCache(encoder.card)
    samples = Sampler(corpus, 0, encoder.refusal).structural(_SENTENCES)
    vectors, labels, arrays = {}, {}, {}
    for split, sample in zip(("train", "dev"), samples, strict=False):
        graphs = [corpus.graphs[place] for place in sample.members]
        sentences = [graph.words for graph in graphs]
        for shard in cache.missing_shards(sentences, [_LAYER]):
            cache.store(shard, encoder.encode(shard))
        vectors[split] = cache.layer(_LAYER, sentences)
        labels[split] = [labels_of(graph, "upos") for graph in graphs]
        arrays[split] = np.concatenate(vectors[split])
        arrays[f"{split}_labels"] = np.array([tag for tags in labels[split] for tag in tags])
    with one_thread():
        # torch sets itself up in its first fit, which a study pays once and not at each layer.
        WORDS.fit(LabelledWords(StandardVectors(vectors["train"][:20]), labels["train"][:20]), 0)
        started = time.process_time()
        probe = WORDS.fit(LabelledWords(StandardVectors(vectors["train"]), labels["train"]), 0)
        our_seconds = time.process_time() - started
    ours = 100 * np.mean(read_labels(probe, arrays["dev"]) == arrays["dev_labels"])
    for name, (seconds, accuracy) in zip(_SETTINGS, _with_scikit_learn(arrays), strict=True):
        yield speed_up(f"Tags, against {name}", seconds, our_seconds, least=3)
        measured = f"{ours:.1f}, against {100 * accuracy:.1f}"
        yield Line(
            "  its dev accuracy", measured, "at most 0.3 lower", ours >= 100 * accuracy - 0.3
        )
