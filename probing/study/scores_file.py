"""A file of scores: one value for each test sentence, under each name.

`sentence` is a sentence's place in the corpus, and `length` its length. A distance probe has
`edges`, `found` and `dspr`, and a depth probe has `root` and `nspr`. The labelled probe adds the
counts `words`, `headed` and `named`. For phrase trees, `edges` counts the phrases of both trees,
and `found` those of them that the other tree has, so their ratio is bracket F1.

A probe of word labels has `right`, `hard_right` and `control_right`, and the commonest label's file
has the counts `labelled` and `hard`. A suite of minimal pairs has `right` and `margin`, which is
the bad sentence's bits minus the good one's, and its `sentence` is a hash of the pair.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.checksums import KEY, checksums, has_zeroed_run

_SELDOM_ZERO = ("length", "edges", "found")
_ZEROED_BYTES = 128


def scores_bytes(scores: Mapping[str, np.ndarray], places: Sequence[int]) -> bytes:
    arrays = {name: _compact(values) for name, values in scores.items()}
    arrays["sentence"] = np.array(places, dtype=np.min_scalar_type(max(places, default=0)))
    return save(arrays, {KEY: json.dumps(checksums(arrays))})


def _compact(values: np.ndarray) -> np.ndarray:
    return values.astype(np.uint8 if np.isin(values, range(256)).all() else np.float16)


def read_scores(path: Path) -> dict[str, np.ndarray] | None:
    """Return the arrays of a file of scores, or None if the file is missing or damaged."""
    try:
        with safe_open(path, framework="np") as file:
            written = (file.metadata() or {}).get(KEY)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        intact = json.loads(written) == checksums(arrays) if written else _looks_intact(arrays)
        intact &= all(each.shape == (len(arrays["sentence"]),) for each in arrays.values())
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        return None
    return {name: each.astype(np.float64) for name, each in arrays.items()} if intact else None


def _looks_intact(arrays: Mapping[str, np.ndarray]) -> bool:
    long = (
        arrays[name]
        for name in _SELDOM_ZERO
        if name in arrays and arrays[name].nbytes >= _ZEROED_BYTES
    )
    return (
        bool(arrays["length"].all())
        and len(np.unique(arrays["sentence"])) == len(arrays["sentence"])
        and not any(has_zeroed_run(array, _ZEROED_BYTES) for array in long)
    )
