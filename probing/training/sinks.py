"""Damping the words that a model uses as attention sinks.

In ModernBERT's upper layers, one word in twenty is some 200 times as long as the others, along a
few directions. Those words would set every scale and outweigh every error. Shrinking the directions
is a linear map, so it folds into a probe and leaves mutual information as it is.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_TIMES_THE_MEDIAN = 10  # the norm that makes a word a sink
_LARGEST_SPREAD = 3  # left to the sinks along a direction, where other words have about 1


class Damping(NamedTuple):
    scale: np.ndarray  # (hidden,), which gives the other words a root mean square of 1
    directions: np.ndarray  # (direction, hidden), orthonormal, after scaling
    cuts: np.ndarray  # the share that each direction loses

    def apply(self, vectors: np.ndarray) -> np.ndarray:
        """Scale the vectors, and then shrink the sinks' directions."""
        return self.shrink(vectors * self.scale)

    def shrink(self, rows: np.ndarray) -> np.ndarray:
        """Shrink the sinks' directions. The map is symmetric, so it also folds into a probe."""
        return rows - (rows @ self.directions.T * self.cuts) @ self.directions


def damping_for(parts: Sequence[np.ndarray], squared_norms: Sequence[np.ndarray]) -> Damping | None:
    """Return the damping that these vectors need, or None if no word is a sink.

    Each part is (word, hidden), and comes with its words' squared norms.
    """
    squares = np.concatenate(squared_norms)
    known = squares[squares > 0]  # a static table's unknown words are zeros
    if not known.size:
        return None
    limit = _TIMES_THE_MEDIAN**2 * np.median(known)
    if not (squares > limit).any():
        return None
    energy = np.zeros(parts[0].shape[-1])
    sinks = []
    for rows, norms in zip(parts, squared_norms, strict=True):
        energy += np.square(rows[norms <= limit], dtype=np.float32).sum(axis=0, dtype=np.float64)
        sinks.append(rows[norms > limit])
    size = np.sqrt(energy / (squares <= limit).sum())
    scale = np.divide(1, size, out=np.zeros_like(size), where=size > 0)
    scaled = np.concatenate(sinks) * scale
    variances, directions = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    wide = variances > _LARGEST_SPREAD**2
    cuts = 1 - _LARGEST_SPREAD / np.sqrt(variances[wide])
    return Damping(*(each.astype(np.float32) for each in (scale, directions.T[wide], cuts)))


def damped(vectors: np.ndarray) -> np.ndarray:
    """Return the (word, hidden) vectors damped if some are sinks, and else as they are."""
    squares = np.einsum("wh,wh->w", vectors, vectors, dtype=np.float32)
    damping = damping_for([vectors], [squares])
    return damping.apply(vectors) if damping else vectors
