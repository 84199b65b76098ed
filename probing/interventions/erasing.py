"""Erasing what a probe reads: h - S B' (B S B')^-1 B (h - m), for a layer's mean and covariance.

An orthogonal projection would not do: correlated directions give back what it removes.
"""

from typing import NamedTuple

import numpy as np

from probing.structural.probe import Probe

CONTROLS = 5


class Eraser(NamedTuple):
    mean: np.ndarray  # (hidden,)
    reads: np.ndarray  # (rank, hidden): uncorrelated readings, each of variance 1
    writes: np.ndarray  # (rank, hidden): what each reading predicts of the vector
    share: float  # of the layer's variance, that it removes

    def apply(self, states: np.ndarray) -> np.ndarray:
        return states - (states - self.mean) @ self.reads.T @ self.writes


def erasers(probe: Probe, vectors: np.ndarray, seed: int, controls: int = CONTROLS) -> list[Eraser]:
    """Return the probe's eraser and then each control's, for a layer's (word, hidden) vectors.

    A control takes random directions, one after another, until it removes as much variance.
    """
    mean = vectors.mean(axis=0, dtype=np.float64)
    covariance = np.cov(vectors, rowvar=False, dtype=np.float64)
    total = np.trace(covariance)
    width = len(mean)
    # A layer norm leaves one direction with no variance, and a small sample leaves many.
    root = np.linalg.cholesky(covariance + (1e-6 * total / width or 1.0) * np.eye(width))

    def eraser(directions: np.ndarray, least: float = np.inf) -> Eraser:
        whitened, _ = np.linalg.qr(root.T @ directions.T)
        writes = (root @ whitened).T
        shares = np.cumsum(np.square(writes).sum(axis=1)) / np.square(root).sum()
        rank = min(int(np.searchsorted(shares, least)) + 1, len(shares))
        reads = np.linalg.solve(root.T, whitened[:, :rank]).T
        centre, reads, writes = (each.astype(np.float32) for each in (mean, reads, writes[:rank]))
        return Eraser(centre, reads, writes, share=float(shares[rank - 1]))

    own = eraser(probe.matrix * probe.scale)
    random = np.random.default_rng(seed)
    # The noise is in the probe's units, as a rotation of its matrix would be.
    noise = (random.standard_normal((width, width)) * probe.scale for _ in range(controls))
    return [own, *(eraser(directions, own.share) for directions in noise)]
