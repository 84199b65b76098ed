"""Minimal pairs beside minicons, which is given the batch size that a trial finds fastest."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Line, one_thread, speed_up
from probing.behaviour.scoring import total_bits
from probing.encoders.loading import language_model_of, load_encoder
from probing.encoders.names import DEFAULT_DECODER, DEFAULT_MODEL
from probing.folders import cache_folder, corpora_folder
from probing.interventions.pairs import read_suites

_PAIRS = 400
# Its masked scorer calls a method that transformers 5 has dropped. Our torch serves both.
_MINICONS = ("minicons==0.3.39", "wonderwords==3.0.1", "accelerate==1.16.0")
_ITS_TRANSFORMERS = "transformers==4.57.6"


def _sentences() -> list[str]:
    """Return both sentences of 400 pairs, taken from BLiMP's suites in turn."""
    suites = read_suites([corpora_folder() / "blimp"])
    in_turn = [pair for pairs in zip(*suites.values(), strict=False) for pair in pairs]
    return [sentence for pair in in_turn[:_PAIRS] for sentence in (pair.good, pair.bad)]


def _minicons_libraries() -> Path:
    folder = cache_folder() / "minicons"
    if not (folder / "minicons").exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(folder)]
        subprocess.run([*install, "--no-warn-conflicts", _ITS_TRANSFORMERS], check=True)
        subprocess.run([*install, "--no-deps", *_MINICONS], check=True)
    return folder


def _with_minicons(model: str, is_masked: bool, sentences: list[str]) -> tuple[list[float], float]:
    kind = "masked" if is_masked else "decoder"
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.with_minicons", model, kind],
        input=json.dumps(sentences),
        env=os.environ | {"PYTHONPATH": str(_minicons_libraries())},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def _beside_minicons(title: str, name: str) -> Iterator[Line]:
    sentences = _sentences()
    model = language_model_of(load_encoder(name))
    their_bits, their_seconds = _with_minicons(name, model.is_masked, sentences)
    with one_thread():
        total_bits(model, sentences[:2])
        started = time.process_time()
        our_bits = total_bits(model, sentences)
        our_seconds = time.process_time() - started
    yield speed_up(f"{title} of {_PAIRS} pairs", their_seconds, our_seconds, least=1.3)
    gap = np.abs(our_bits - their_bits).max()
    yield Line("Largest gap in a sentence's bits", f"{gap:.4f}", "at most 0.01", gap <= 0.01)


def decoder_pairs() -> Iterator[Line]:
    return _beside_minicons("Surprisal", DEFAULT_DECODER)


def masked_pairs() -> Iterator[Line]:
    return _beside_minicons("Pseudo-surprisal", DEFAULT_MODEL)
