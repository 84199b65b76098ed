"""`probing sentence` from start to exit, beside the least that a script of one's own must do."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.harness import Line, timed
from probing.encoders.checkpoint import DEFAULT_MODEL, DEFAULT_REVISION

_TEXT, _RUNS = "Owls hunt mice at night.", 5
_PLAIN = f"""
import torch
from transformers import AutoModel, AutoTokenizer

where = dict(revision="{DEFAULT_REVISION}", local_files_only=True)
tokenizer = AutoTokenizer.from_pretrained("{DEFAULT_MODEL}", **where)
model = AutoModel.from_pretrained("{DEFAULT_MODEL}", **where)
with torch.inference_mode():
    model(**tokenizer("{_TEXT}", return_tensors="pt"), output_hidden_states=True)
"""


def sentence_command() -> Iterator[Line]:
    commands = (
        [sys.executable, "-m", "probing", "sentence", _TEXT],
        [sys.executable, "-c", _PLAIN],
    )
    runs = [partial(subprocess.run, each, check=True, capture_output=True) for each in commands]
    # The two run in turns, after a round that fetches the model and fills the disk's cache.
    rounds = [[timed(run)[1] for run in runs] for _ in range(1 + _RUNS)][1:]
    ours, plain = map(median, zip(*rounds, strict=True))
    measured = f"{ours / plain:.2f}x ({ours:.1f} s against {plain:.1f} s)"
    yield Line("probing sentence, start to exit", measured, "at most 1.2x", ours / plain <= 1.2)
