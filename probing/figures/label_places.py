"""Where the labels of scattered points go, so that they cover neither each other nor a point."""

from collections.abc import Sequence

import numpy as np

_DOT, _GAP, _RINGS = 5, 6, 5
_ANGLES = np.arange(12) * np.pi / 6
_DIRECTIONS = np.tile(np.stack([np.sin(_ANGLES), -np.cos(_ANGLES)], axis=1), (_RINGS, 1))
_RING = np.repeat(np.arange(_RINGS), len(_ANGLES))
_ALONG_AN_EDGE = np.linspace(0.1, 0.9, 7)[:, None, None]
_NEAR = 6  # half-lines up or down: edges beyond these are not worth the time to avoid
# What a place costs for each fault, against 1 for each ring further from its point.
_COVERING, _ON_AN_EDGE, _MOVING = 30, 0.7, 0.5


def label_places(
    frames: Sequence[np.ndarray],
    sizes: np.ndarray,
    edges: Sequence[tuple[int, int]],
    room: np.ndarray,
) -> list[np.ndarray]:
    """For each frame's (point, 2), the middles of labels of these (point, 2) sizes, within `room`.

    Each takes the cheapest of the places around its point, and prefers the one that it had.
    """
    halves = sizes / 2
    # A label's corner, not its middle, stays at the ring's distance.
    offsets = _DIRECTIONS * (_GAP + _RING * sizes[0, 1])[:, None]
    offsets = offsets + np.clip(_DIRECTIONS * 1.6, -1, 1) * halves[:, None]
    left, right = np.array(edges, dtype=int).reshape(-1, 2).T
    chosen = np.zeros(len(sizes), dtype=int)
    placed = []
    for points in frames:
        on_edges = (points[left] + _ALONG_AN_EDGE * (points[right] - points[left])).reshape(-1, 2)
        middles = np.zeros_like(points)
        for index, half in enumerate(halves):
            places = np.clip(points[index] + offsets[index], half, room - half)
            covered = _within(places, points, half + _DOT)
            covered += _within(places, middles[:index], half + halves[:index])
            near = on_edges[np.abs(on_edges[:, 1] - points[index, 1]) < _NEAR * half[1]]
            cost = _RING + _COVERING * covered + _ON_AN_EDGE * _within(places, near, half)
            cost[chosen[index]] -= _MOVING
            chosen[index] = cost.argmin()
            middles[index] = places[chosen[index]]
        placed.append(middles)
    return placed


def _within(places: np.ndarray, others: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """For each place, how many of the others are nearer than `reach` along both axes."""
    across, down = (np.abs(places[:, a, None] - others[:, a]) < reach[..., a] for a in (0, 1))
    return (across & down).sum(axis=1)
