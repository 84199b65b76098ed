"""The random variables whose mutual information is estimated, and what an estimate is.

A variable has one row for each anchor of a sample, sentence after sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from probing.corpus.graph import Graph

WIDTH = 128  # of a graph embedding
_CODE_WIDTH = 768  # as wide as BERT-base: under the paper's short schedule, width is speed


class Estimate(NamedTuple):
    value: float
    flag: str = ""
    by_row: np.ndarray | None = None  # each held-out row's own bound; NaN for the others


@dataclass(frozen=True, eq=False)
class Variable:
    """`keep * values + noise * N(0, 1)`, where `keep` and `noise` are numbers or columns."""

    values: np.ndarray
    keep: np.ndarray | float = 1.0
    noise: np.ndarray | float = 0.0
    # Many columns of a graph embedding are nearly constant, and must not be scaled up one by one.
    one_scale: bool = False

    @property
    def is_random(self) -> bool:
        return bool(np.any(self.noise))

    def part(self, rows: slice) -> "Variable":
        """Return the variable over these rows alone."""
        keep = self.keep[rows] if isinstance(self.keep, np.ndarray) else self.keep
        noise = self.noise[rows] if isinstance(self.noise, np.ndarray) else self.noise
        return Variable(self.values[rows], keep, noise, self.one_scale)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        if not self.is_random:
            return self.values
        noise = rng.standard_normal(self.values.shape, dtype=np.float32)
        return (self.keep * self.values + self.noise * noise).astype(np.float32, copy=False)


class Fit(NamedTuple):
    x: Variable
    z: Variable
    seed: int


def pure_noise(rows: int, width: int = WIDTH) -> Variable:
    """Return R, the standard normal noise that gives the lower bound."""
    return Variable(np.broadcast_to(np.float32(0), (rows, width)), noise=1.0)


def nearly(embedding: np.ndarray) -> Variable:
    """Return Z + e, which gives the upper bound. The noise e has 1% of Z's standard deviation."""
    return Variable(embedding, noise=0.01 * float(embedding.std()), one_scale=True)


def position_vectors(lengths: Sequence[int]) -> Variable:
    """Return vectors that encode only a word's index from each end and its sentence's length."""
    rows = [(index, length - 1 - index, length) for length in lengths for index in range(length)]
    return _coded(rows)


def tag_window_vectors(graphs: Sequence[Graph]) -> Variable:
    """Return vectors that encode only the gold UPOS tags of a word and of two on each side."""
    tags = sorted({tag for graph in graphs for tag in graph.upos})
    number = {tag: index for index, tag in enumerate(tags, start=1)}
    rows = []
    for graph in graphs:
        padded = [0, 0, *(number[tag] for tag in graph.upos), 0, 0]
        rows += [tuple(padded[anchor.word : anchor.word + 5]) for anchor in graph.anchors]
    return _coded(rows)


def _coded(rows: Sequence[tuple[int, ...]]) -> Variable:
    """Each whole number of each column stands for a fixed random vector."""
    columns = np.array(rows).T
    parts = []
    for index, column in enumerate(columns):
        shape = (column.max() + 1, _CODE_WIDTH // len(columns))
        parts.append(np.random.default_rng(index).standard_normal(shape).astype(np.float16)[column])
    return Variable(np.hstack(parts))


def correlated_gaussians(
    nats: float, rows: int, rng: np.random.Generator, width: int = 4
) -> tuple[Variable, Variable]:
    """Return two variables whose true mutual information is `nats`."""
    correlation = np.sqrt(1 - np.exp(-2 * nats / width))
    first, other = rng.standard_normal((2, rows, width))
    second = correlation * first + np.sqrt(1 - correlation**2) * other
    return Variable(first.astype(np.float32)), Variable(second.astype(np.float32))
