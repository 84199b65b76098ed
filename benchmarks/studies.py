"""Whole runs of `probing study`, as a user starts them."""

import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import Line, speed_up, watched_study
from probing.corpus.conll import write_conllu
from probing.study.source import load_corpus

_TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"


@contextmanager
def scratch(cold_cache: bool) -> Iterator[Path]:
    """Yield a temporary folder that holds the studies, and the cache too if `cold_cache`."""
    with tempfile.TemporaryDirectory() as folder:
        variables = {"PROBING_STUDIES": f"{folder}/studies"}
        if cold_cache:
            variables["PROBING_CACHE"] = f"{folder}/cache"
        with patch.dict(os.environ, variables):
            yield Path(folder)


def corpus_file(folder: Path, sentences: int) -> Path:
    """Write a random draw of EWT's training sentences to a file, and return its path.

    Each sentence's last word is replaced by a number, which keeps repeats apart.
    """
    corpus = load_corpus("ud-ewt")
    train = [g for g, split in zip(corpus.graphs, corpus.splits, strict=True) if split == "train"]
    drawn = enumerate(random.Random(0).choices(train, k=sentences))
    graphs = (replace(graph, words=(*graph.words[:-1], str(n))) for n, graph in drawn)
    file = folder / f"{sentences}.conllu"
    file.write_text("".join(map(write_conllu, graphs)), encoding="utf-8")
    return file


def quick_preset() -> Iterator[Line]:
    with scratch(cold_cache=True) as folder:
        seconds, _ = watched_study(corpus_file(folder, 1000), folder / "quick", "--preset", "quick")
    yield Line("--preset quick, cold cache", f"{seconds:.0f} s", "at most 240 s", seconds <= 240)


def scaling() -> Iterator[Line]:
    seconds = []
    for size in (2000, 20_000):
        options = ["--model", _TINY_BERT, "--probes", "paper,near,depth,mig", "--workers", "2"]
        options += ["--sentences", str(size), "--mi-sentences", str(size)]
        with scratch(cold_cache=True) as folder:
            seconds.append(watched_study(corpus_file(folder, size), folder / "out", *options)[0])
    small, large = seconds
    measured = f"{large / small:.1f}x ({large:.0f} s against {small:.0f} s)"
    yield Line("Ten times the sentences", measured, "at most 12x", large / small <= 12)


def checkpoints() -> Iterator[Line]:
    """Time ten checkpoints studied apart and in one command, on 200 sentences and a cold cache."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    options = ("--probes", "paper")
    model = AutoModel.from_pretrained(_TINY_BERT)
    with scratch(cold_cache=True) as folder:
        corpus = corpus_file(folder, 200)
        saved = [folder / f"checkpoint-{step}" for step in range(10)]
        for checkpoint in saved:
            with torch.no_grad():
                model.embeddings.word_embeddings.weight.mul_(1.01)
            model.save_pretrained(checkpoint)
            AutoTokenizer.from_pretrained(_TINY_BERT).save_pretrained(checkpoint)
        apart = sum(
            watched_study(corpus, folder / str(place), "--model", str(checkpoint), *options)[0]
            for place, checkpoint in enumerate(saved)
        )
        with scratch(cold_cache=True) as other:
            together, _ = watched_study(corpus, other / "all", "--model", str(folder), *options)
    yield speed_up("Ten checkpoints in one command", apart, together, 2)


def memory() -> Iterator[Line]:
    """Measure a full study's peak memory at one layer. More layers and repeats add only time."""
    options = ["--preset", "full", "--layers", "7", "--repeats", "1", "--workers", "2"]
    with scratch(cold_cache=False) as folder:
        _, peak = watched_study("ud-ewt", folder / "full", *options)
    yield Line("Memory of a full study", f"{peak / 1e9:.1f} GB", "under 4 GB", peak < 4e9)
