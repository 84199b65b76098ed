"""Moving a sentence's vectors until a probe reads another tree, after Tucker, Qian and Levy (2021).

The points Bh are moved until their squared distances match the tree's, and the move is carried back
by B's pseudo-inverse. A control does the same through B turned at random, and is as large.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from probing.storage import derive_seed

if TYPE_CHECKING:
    from probing.encoders.predictor import Prompt

CONTROLS = 12
_STEPS, _RATE = 200, 0.02


class Rewirer:
    """A probe's map, and its controls'. Each is `shape` after orthonormal directions of its own."""

    def __init__(self, matrix: np.ndarray, seed: int = 0, controls: int = CONTROLS) -> None:
        """`matrix` is B, (rank, hidden), with the probe's scale folded in."""
        left, sizes, directions = np.linalg.svd(matrix, full_matrices=False)
        real = sizes > 1e-6 * sizes[0]
        self._shape = (left[:, real] * sizes[real]).T
        self._inverse = left[:, real] / sizes[real]
        turned = _random_directions(seed, controls, int(real.sum()), directions.shape[1])
        self._directions = np.concatenate([directions[None, real], turned])

    def moves(self, vectors: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Return what to add to the vectors: first the probe's edit, and then each control's.

        `vectors` has the shape (word, hidden), the tree's `distances` has (word, word), and the
        result has (edit, word, hidden).
        """
        centred = vectors - vectors.mean(axis=0)
        points = _as_large_as_the_first(centred @ self._directions.swapaxes(1, 2) @ self._shape)
        steps = moved_to_match(points, distances) - points
        return _as_large_as_the_first(steps @ self._inverse @ self._directions)


def moved_to_match(points: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Return the (edit, word, rank) points after Adam on the `near` loss, each edit apart."""
    count = points.shape[1]
    distances = distances.astype(np.float32)
    weights = (1 - np.eye(count, dtype=np.float32)) * 4 / (count**2 * np.maximum(distances, 1))
    mean = np.zeros_like(points)
    square = np.zeros_like(points)
    points = points.copy()
    for step in range(1, _STEPS + 1):
        gram = points @ points.swapaxes(1, 2)
        norms = gram.diagonal(axis1=1, axis2=2)
        pulls = np.sign(norms[:, :, None] + norms[:, None] - 2 * gram - distances) * weights
        gradient = pulls.sum(axis=2, keepdims=True) * points - pulls @ points
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient * gradient - square)
        rate = _RATE * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        points -= rate * mean / (np.sqrt(square) + 1e-8)
    return points


def word_vectors(prompt: "Prompt", states: np.ndarray) -> np.ndarray:
    """Turn (piece, hidden) into (word, hidden) by averaging pieces, as the probes were fitted."""
    return np.stack([states[list(places)].mean(axis=0) for places in prompt.of_word])


def rewired_states(
    rewirer: Rewirer,
    prompt: "Prompt",
    states: np.ndarray,
    trees: Sequence[np.ndarray],
    strength: float,
) -> np.ndarray:
    """Turn (piece, hidden) into (tree, edit, piece, hidden). A word's pieces all move with it.

    Each tree is given by its distances. A decoder has only its first words to move.
    """
    vectors = word_vectors(prompt, states)
    seen = len(prompt.of_word)
    spread = np.zeros((len(states), seen), np.float32)
    for word, places in enumerate(prompt.of_word):
        spread[list(places), word] = strength
    rewired = []
    for distances in trees:
        rewired.append(states + spread @ rewirer.moves(vectors, distances[:seen, :seen]))
    return np.stack(rewired)


def _as_large_as_the_first(arrays: np.ndarray) -> np.ndarray:
    norms = np.linalg.norm(arrays, axis=(1, 2), keepdims=True)
    return arrays * np.divide(norms[0], norms, out=np.zeros_like(norms), where=norms > 0)


@lru_cache(maxsize=2)
def _random_directions(seed: int, count: int, rank: int, width: int) -> np.ndarray:
    """Return where random rotations take the probe's directions, as (count, rank, width)."""
    # NumPy promises RandomState's stream, so a link shows the same controls everywhere.
    noise = np.random.RandomState(derive_seed(seed, "rewire") % 2**32).randn(count, width, rank)
    directions, triangle = np.linalg.qr(noise)
    signs = np.sign(triangle.diagonal(axis1=1, axis2=2))
    return (directions * signs[:, None]).swapaxes(1, 2).astype(np.float32)
