"""Figures from the two papers. They come from other corpora, and are never mixed with ours.

Hou and Sachan (2021), "Bird's Eye: Probing for Linguistic Graph Structures with a Simple
Information-Theoretic Approach"; Hewitt and Manning (2019), "A Structural Probe for Finding Syntax
in Word Representations".
"""

from collections.abc import Iterable

import pandas as pd

from probing.findings.exhibit import Point, Series
from probing.findings.names import CHAIN

CORPUS = {"dependency": "Penn Treebank", "amr": "AMR Bank"}

MIG = (
    "Hou and Sachan, on the Penn Treebank and the AMR Bank, report high MIG for syntax that falls "
    "in the upper layers, and lower, level MIG for AMR. They fit on whole corpora, such as 43,948 "
    "trees. Our largest sample is a quarter of that, and Reliability shows how MIG and its "
    "controls move with the sample."
)
MIL = {
    ("dependency", "tags"): "On the Penn Treebank, Hou and Sachan rank NNP highest and NNS lowest.",
    ("dependency", "relations"): "On the Penn Treebank, Hou and Sachan rank nsubj lowest.",
    ("amr", "relations"): "On the AMR Bank, Hou and Sachan rank arg and general above op.",
}

# Table 1, for 0 to 5 hidden layers.
_RESTORED = {
    "dependency": (0.5620, 0.6330, 0.9637, 0.9780, 0.9806, 0.9791),
    "amr": (0.5620, 0.5494, 0.8804, 0.9263, 0.9162, 0.9192),
}
# Table 2, likewise.
_BY_RELATION = {
    "dependency": {
        "prep": (0.6966, 0.7232, 0.9838, 0.9858, 0.9863, 0.9866),
        "pobj": (0.6224, 0.6619, 0.9874, 0.9888, 0.9891, 0.9894),
        "det": (0.7016, 0.7222, 0.9928, 0.9938, 0.9940, 0.9943),
        "nn": (0.6877, 0.7221, 0.9884, 0.9899, 0.9904, 0.9903),
        "nsubj": (0.6754, 0.6938, 0.9841, 0.9859, 0.9868, 0.9869),
    },
    "amr": {
        "arg": (0.6686, 0.6652, 0.9185, 0.9217, 0.9189, 0.9215),
        "general": (0.6621, 0.6574, 0.9192, 0.9223, 0.9221, 0.9221),
        "op": (0.6500, 0.6500, 0.9098, 0.9177, 0.9130, 0.9160),
    },
}
# Table 3: percent of the estimate that is left, for 0%, 10%, ... 100% of noise.
_UNDER_NOISE = {
    "dependency": (100, 91.84, 74.10, 62.23, 49.53, 38.61, 29.46, 22.09, 12.25, 2.07, -0.03),
    "amr": (100, 80.40, 63.29, 51.88, 32.70, 20.44, 9.36, 3.74, 0.94, 0.02, -0.06),
}
# Hewitt and Manning's Table 1, with cased models.
_STRUCTURAL = (
    (f"Linear ({CHAIN})", "48.9", "0.58", "2.9", "0.27"),
    ("ELMo0", "26.8", "0.44", "54.3", "0.56"),
    ("Decay0", "51.7", "0.61", "54.3", "0.56"),
    ("Proj0", "59.8", "0.73", "64.4", "0.75"),
    ("ELMo1", "77.0", "0.83", "86.5", "0.87"),
    ("BERT-base 7", "79.8", "0.85", "88.0", "0.87"),
    ("BERT-large 15", "82.5", "0.86", "89.4", "0.88"),
)


def restored(graph: str) -> list[Series]:
    """Return the curve of the paper's Table 1, or no curve for a kind of graph that it lacks."""
    return _series(graph, enumerate(_RESTORED.get(graph, ())))


def under_noise(graph: str) -> list[Series]:
    steps = enumerate(_UNDER_NOISE.get(graph, ()))
    return _series(graph, ((step / 10, left / 100) for step, left in steps))


def by_relation(graph: str) -> pd.DataFrame:
    rows = [(name, *(f"{auc:.3f}" for auc in row)) for name, row in _BY_RELATION[graph].items()]
    return pd.DataFrame(rows, columns=["Hidden layers", *map(str, range(6))])


def structural() -> pd.DataFrame:
    return pd.DataFrame(_STRUCTURAL, columns=["Model", "UUAS", "DSpr", "Root", "NSpr"])


def _series(graph: str, values: Iterable[tuple[float, float]]) -> list[Series]:
    points = [Point(x, value) for x, value in values]
    if not points:
        return []
    return [Series(f"published ({CORPUS[graph]})", "published", points, "published")]
